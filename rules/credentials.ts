// What a password, token or key looks like. Commit hashes and ordinary links must pass.
import type { Span } from './secret-filter.ts';

/** Whole tokens of shapes so particular that they can be blanked wherever they are found. */
const TOKEN = new RegExp(
  [
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^-]+(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?/,
    /\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|npm_|hf_|pypi-|tk_|[sr]k_(?:live|test)_|whsec_|sk-)[\w-]{16,}/,
    /(?:\b(?:AIza|GOCSPX-|ya29\.|AGE-SECRET-KEY-)|\b1\/\/0)[\w-]{16,}/,
    /\bA[KS]IA[A-Z\d]{16}\b/,
    /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
    /(?<!\d)\d{6,16}:AA[\w-]{28,}/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Names begin with these too, as in `sk-ii-facial-essence-230ml` and `npm_config_user_agent`. */
function isName(token: string): boolean {
  const words = token.split(/[-_]/);
  const isWord = (word: string) => /^(\d*[A-Z]?[a-z]{0,24}\d*|[A-Z\d]{1,10})$/.test(word);
  return /^(sk-|npm_|hf_|pypi-|tk_)/.test(token) && words.length > 2 && words.every(isWord);
}

export function tokenSpans(text: string): Span[] {
  return [...text.matchAll(TOKEN)].flatMap(({ index, 0: token }): Span[] =>
    isName(token) ? [] : [[index, index + token.length]],
  );
}

const ISSUED = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/,
  /\d{6}:[\w-]{30}/,
  /\b(bearer|basic) (?=\S{0,60}[\d=])[\w.~+/=-]{16}/i,
  /:\/\/[^\s/:@]*:[^\s/@]+@/,
  /[?&][\w-]{0,20}(token|key|secret|sig|signature|password)=[^\s&]{8}/i,
  /hooks\.slack\.com\/services\/|discord(app)?\.com\/api\/webhooks\/|\/private-[\da-f]{16}/,
];

const WHAT_FOR = String.raw`(?:\s(?:for|to|of|on|at)(?:\s\S{1,40}){1,4}?)?`;
const IS = String.raw`(?:["']?\s?[:=]\s?|(?:\s(?:is|was)|['’]s)(?:\snow)?:?\s)`;
// "The password is in the safe" gives nothing away.
const NO_VALUE = String.raw`(?!(?:in|on|at|with|under|behind|not|never|the|a|an|kept|printed|taped|stuck|stored|saved|written|changed|reset|due|expired|required|needed|too)\s)(?!(?:changed|reset|expired|required|needed)\.?$|my password manager)`;
const PASSWORD = '(?<![a-z])(?:pass(?:word|wd|phrase|code|wort)|pwd?)';
const KEY =
  '(?<![a-z])(?:token|secret|credentials?|(?:api|access|private|secret|licen[cs]e|recovery|wi-?fi)[ _-]?key)';

/** Six characters or more, with a letter and a digit among them. */
const MIXED = String.raw`(?!1password\b)(?=\S{0,60}\d)(?=\S{0,60}[a-z])\S{6}`;

const NAMED = [
  String.raw`${PASSWORD}${WHAT_FOR}${IS}${NO_VALUE}\S`,
  String.raw`${PASSWORD}\s(?:[-–—→>]{1,2}\s|to\s)?${MIXED}`,
  String.raw`(?<!\S)${MIXED}\S{0,60}\s(?:is|was)\s(?:my|our|the)(?:\s\S{1,40}){0,3}?\s${PASSWORD}\b(?!\s(?:manager|app|vault))`,
  String.raw`(?:^|(?:wi-?fi|wlan|router|admin|e?mail|[,;/|])\s)pass\s?[:=]\s?${MIXED}`,
  // A user's name, and then a password.
  String.raw`\blog-?in${WHAT_FOR}${IS}\S{1,80}\s?[/|]\s${MIXED}`,
  String.raw`\bapp password:?(?:\s[a-z]{4}){4}\W?$`,
  String.raw`${KEY}${WHAT_FOR}${IS}(?=\S*\d|\S{20})\S{6}`,
  String.raw`${KEY}\s(?=\S*\d)(?=\S*[a-z])\S{16}`,
  String.raw`\b(?:pin|cvv|cvc|(?:pin|recovery|backup|security|2fa) (?:code|number)|(?:alarm|door|gate|safe|garage|access|unlock) code)${WHAT_FOR}(?:${IS}|\s)\d{3}`,
  String.raw`\b(?:seed|recovery) phrase${WHAT_FOR}${IS}${NO_VALUE}\S`,
].map((shape) => new RegExp(shape, 'i'));

/** A long run in which capitals, small letters and digits alternate as they do in no name. */
function looksRandom(text: string): boolean {
  const runs = text.match(/[A-Za-z\d]{32,}|(?<!\S)[A-Za-z\d+/]{40,}/g) ?? [];
  return runs.some(
    (run) =>
      [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(run)) &&
      (run.match(/[A-Z]?[a-z]+|[A-Z]|\d+/g) ?? []).length > run.length / 3,
  );
}

export function looksLikeCredential(text: string): boolean {
  const plain = text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ');
  return (
    [...ISSUED, ...NAMED].some((shape) => shape.test(plain)) ||
    tokenSpans(plain).length > 0 ||
    looksRandom(plain)
  );
}
