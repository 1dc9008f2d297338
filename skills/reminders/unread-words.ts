// chrono-node passes over what it does not know. These patterns find such words when they would change the time.
import { distance } from 'fastest-levenshtein';
import { MONTH, MONTHS, WEEKDAY, WEEKDAYS } from '../../rules/date-names.ts';
import { findZone, zoneOfCity } from '../../rules/zone-names.ts';
import { type Mention, otherZone } from './mentions.ts';
import { ORDINAL } from './spellings.ts';

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

const UNIT = String.raw`(?:\w*day|week(?:end)?|fortnight|month|year|hour|minute|morning|afternoon|evening|night)s?`;
const EVERY_SUCH_DAY = `(?:${WEEKDAY}|weekday|weekend)s`;

export const REPEATS = anyOf(
  String.raw`\b(?:every|each) ?(?:other |second |\d+(?:st|nd|rd|th)? ?)?${UNIT}\b`,
  String.raw`\bon ${EVERY_SUCH_DAY}\b`,
  // Not "the weekly report".
  String.raw`\b(?:${EVERY_SUCH_DAY}|(?:hour|dai|night|week|month|year)ly)(?= (?:at|on|to)\b| \d|\W*$)`,
);

const SHIFT_BEFORE = anyOf(
  String.raw`\b(?:half|quarter|five|ten|twenty|\d+)(?: min\w*)? (?:past|to) $`,
  String.raw`\b${UNIT} from $`,
  String.raw`\ba (?:week|fortnight) $`,
  String.raw`\b(?:half|before|after|every|each) $`,
);
const SHIFT_AFTER = /^ (?:and a half|after next|or \d+|week|fortnight|of an? (?:hour|day))\b/i;
const NTH_WEEKDAY = anyOf(
  String.raw`\b(?:first|second|third|fourth|last|${ORDINAL}) [a-z]+day (?:of|in) (?:\w+ ){0,1}?(?:${MONTH}|month)\b`,
);
const MINUTES_AFTER = /^ \d\d\b/;
const NUMBER_AFTER = /^,? (?:(?:around|about|half) )?\d\S*/;
const ZONE_AFTER =
  /^ \(?(?:(?<place>(?:[A-Z]\w+ ){1,2}time\b)|(?<name>\w+\/[\w/]+)|(?<city>\w+(?: \w+)??) time\b)/;
const REGION_AFTER =
  /(?<=^ \(?)(?:(?:pacific|eastern|central|mountain|uk|their|his|her) time\b|(?:pacific|eastern)\b)/i;
// Not "Pacific Gas".
const GOES_ON_AS_NAME = /^ \w+ (?![Tt]ime)[A-Z]/;

// Not "the 3rd floor", unless "on" makes it as likely a date.
const STRAY_ORDINAL = anyOf(
  String.raw`\bon the ${ORDINAL}|^ ?(?:the )?${ORDINAL}|\b${ORDINAL}(?! (?!of\b|to\b)[a-z])`,
);
const FEAST = String.raw`(?:christmas|xmas|easter|halloween|thanksgiving|(?:valentine['’]?s |pay ?|\w+(?:['’]s)? birth)day)\b`;
const STRAY_DAY = anyOf(
  String.raw`\b${MONTH} \d\d?\b|\b\d\d? ${MONTH}\b`,
  String.raw`\b\d\d?/\d\d?\b|\b\d{1,4}[-.]\d\d?[-.]\d*`,
  String.raw`\b(?:tom+or+ow?|tmw|tomoz|tomo|tmrw?|2m(?:or+o|rw)w?)\b`,
  String.raw`\b(?:(?:christmas|xmas|new year['’]?s) (?:eve|day)|boxing day)\b`,
  // Not "work on Christmas cards".
  String.raw`(?:^ ?on ${FEAST}|\bon ${FEAST}(?=\W*$| to ))`,
);
const STRAY_CLOCK = anyOf(
  String.raw`\bat (?:breakfast|lunch|dinner|bed)(?: ?time)?\b`,
  String.raw`\b\d\d?[:.h]\d\d\b|\b\d+ ?[ap]m\b`,
  String.raw`\b(?:at|(?:half|quarter) (?:past|to)) (?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b`,
);

// Too many ordinary words are one slip from a short name such as March or June.
const NAMES = [...WEEKDAYS, 'tomorrow', ...MONTHS.filter(({ length }) => length > 5)];
const REAL_WORDS = /^(?:sundae|sundry)$/;
const sorted = (word: string) => [...word].sort().join('');

/** Two slips count only where the word still looks like a date: "Freddy" is two from "Friday". */
function isSlipFor(name: string, word: string): boolean {
  const mostSlips = /day$|^tom|uary$|ber$/.test(word) ? 2 : 1;
  return word[0] === name[0] && (distance(word, name) <= mostSlips || sorted(word) === sorted(name));
}

function misspeltDay(rest: string): string | undefined {
  return rest.match(/\b[a-z]{6,10}\b/gi)?.find((typed) => {
    const word = typed.toLowerCase();
    return !REAL_WORDS.test(word) && !NAMES.includes(word) && NAMES.some((name) => isSlipFor(name, word));
  });
}

function zoneStarting(after: string): string | undefined {
  const { place, name, city } = ZONE_AFTER.exec(after)?.groups ?? {};
  const region = GOES_ON_AS_NAME.test(after) ? undefined : REGION_AFTER.exec(after)?.[0];
  return place ?? (name && findZone(name)) ?? region ?? (city && zoneOfCity(city) && `${city} time`);
}

/** `rest` is the sentence without the chosen mentions. */
export function unreadWords(sentence: string, chosen: readonly Mention[], rest: string): string | undefined {
  const hasClock = chosen.some((mention) => mention.hasClock);
  const hasDay = chosen.some((mention) => mention.hasDay);
  // A weekday is not yet a date: "Friday at 9am on the 22nd".
  const hasDate = chosen.some(({ parts, counts }) => counts || parts.isCertain('day'));
  const [nth] = NTH_WEEKDAY.exec(sentence) ?? [];
  if (nth && !hasDate) return nth;
  for (const { from, to, text, counts } of chosen) {
    const after = sentence.slice(to);
    const zone = zoneStarting(after);
    if (hasClock && zone) throw otherZone(zone);
    const [leading = ''] = SHIFT_BEFORE.exec(sentence.slice(0, from)) ?? [];
    const isWholeHours = counts && /h(?:(?:ou)?rs?)?$/.test(text);
    const number = hasClock ? isWholeHours && MINUTES_AFTER : NUMBER_AFTER;
    const [trailing = ''] = SHIFT_AFTER.exec(after) ?? (number ? number.exec(after) : null) ?? [];
    if (leading || trailing) return leading + sentence.slice(from, to) + trailing;
  }
  const stray = (isSettled: boolean, pattern: RegExp) =>
    isSettled ? undefined : pattern.exec(rest)?.[0].trim();

  return (
    stray(hasDate, STRAY_ORDINAL) ??
    stray(hasDay, STRAY_DAY) ??
    stray(hasClock, STRAY_CLOCK) ??
    (hasDay ? undefined : misspeltDay(rest))
  );
}
