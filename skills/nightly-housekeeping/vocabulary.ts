// The words that decide whether two entries say the same.

const wordSet = (words: string) => new Set(words.split(' '));

export const STOP_WORDS = wordSet('a an and at by for from in is of on or that the this to utc was with');

export const NUMBER_WORDS = wordSet(
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen ' +
    'eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion half ' +
    'dozen once twice first second third fourth fifth sixth seventh eighth ninth tenth pm noon midnight ' +
    'monday tuesday wednesday thursday friday saturday sunday january february march april june july august ' +
    'september october november december',
);

export const NEGATIONS = wordSet(
  'off no not never none nothing nobody neither nor without cannot cant dont doesnt didnt wont isnt wasnt arent werent ' +
    'hasnt havent hadnt shouldnt couldnt wouldnt unable non nicht kein keine keinen keiner nie niemals ohne ne pas ' +
    'jamais sans aucun nunca sin ningún não nem sem mai senza niet geen nooit inte ikke ei değil yok không tidak ' +
    'не нет ни без никогда ні δεν μην όχι لا لم لن ليس ما לא אין नहीं मत',
);
// In these scripts a negation, or a number, is part of a longer word.
export const ATTACHED_FACT =
  /[不没沒未无無非别〇一二三四五六七八九十百千万两]|ない|なか|ません|않|못|없|ไม่/gu;
export const NEGATING_PREFIX = /^(?:un|dis|non|in|im)(\p{L}{3,})$/u;

// A capital that starts a sentence may be a name, unless the word is one of these.
export const OPENERS = wordSet(
  'i we my our it he she they you there just also finally today yesterday tonight then now still so need needs must ' +
    'should please remember reminder note update todo fyi had have has got went did made met saw took sent bought ' +
    'paid buy call called phoned emailed booked finished completed started fixed added updated reviewed discussed ' +
    'decided talked spoke worked checked wrote read picked ordered scheduled',
);
// People type names in lower case too. These words tend to come just before one.
export const BEFORE_A_NAME = wordSet(
  'with met meet call called phoned ask asked tell told email emailed texted thanked visited',
);

export const BEFORE_A_PARTY = wordSet('to from for');

export const OPPOSITES = (
  'positive/negative accepted/rejected accepted/declined approved/rejected approved/denied confirmed/cancelled confirmed/canceled ' +
  'passed/failed succeeded/failed won/lost found/lost open/closed opened/closed started/stopped ' +
  'enabled/disabled bought/sold buy/sell sent/received lent/borrowed up/down before/after more/less higher/lower ' +
  'increased/decreased early/late good/bad better/worse love/hate left/right true/false ' +
  'morning/afternoon morning/evening morning/night afternoon/evening'
)
  .split(' ')
  .map((pair) => pair.split('/') as [string, string]);
