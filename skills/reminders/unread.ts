// chrono-node passes over what it does not know. These find such words when they would change the time.
import { distance } from 'fastest-levenshtein';
import { findZone, zoneOfCity } from '../../rules/zone-names.ts';
import { type Mention, otherZone } from './mentions.ts';
import { MONTH, ORDINAL } from './spellings.ts';

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

const UNIT = String.raw`(?:\w*day|week(?:end)?|fortnight|month|year|hour|minute|morning|afternoon|evening|night)s?`;

export const REPEATS = anyOf(
  String.raw`\b(?:every|each) ?(?:other |second |\d+(?:st|nd|rd|th)? ?)?${UNIT}\b`,
  String.raw`\bon (?:\w+days|weekends)\b`,
  // Not "the weekly report".
  String.raw`\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week)days|weekends|(?:hour|dai|night|week|month|year)ly)(?= (?:at|on|to)\b| \d|\W*$)`,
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
const NUMBER_AFTER = /^,? \d\S*/;
const ZONE_AFTER =
  /^ \(?(?:(?<place>(?:[A-Z]\w+ ){1,2}time\b)|(?<name>\w+\/[\w/]+)|(?<city>\w+(?: \w+)??) time\b)/;
const REGION_AFTER =
  /(?<=^ \(?)(?:(?:pacific|eastern|central|mountain|uk|their|his|her) time|pacific|eastern)\b/i;

// Not "the 3rd floor", unless "on" makes it as likely a date.
const STRAY_ORDINAL = anyOf(
  String.raw`\bon the ${ORDINAL}|^ ?(?:the )?${ORDINAL}|\b${ORDINAL}(?! (?!of\b|to\b)[a-z])`,
);
const STRAY_DAY = anyOf(
  String.raw`\b${MONTH} \d\d?\b|\b\d\d? ${MONTH}\b`,
  String.raw`\b\d\d?/\d\d?\b|\b\d{1,4}[-.]\d\d?[-.]\d*`,
  String.raw`\b(?:tom+or+ow?|tmw|tmrw?|2m(?:or+o|rw)w?)\b`,
  String.raw`\bon (?:christmas|xmas|easter|new year|halloween|thanksgiving|valentine|(?:boxing |pay ?|\w+['’]?s? birth)day)`,
);
const STRAY_CLOCK = anyOf(
  String.raw`\b\d\d?[:.h]\d\d\b|\b\d+ ?[ap]m\b`,
  String.raw`\b(?:at|around|(?:half|quarter) (?:past|to)) (?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b`,
);

const NAMES =
  'monday tuesday wednesday thursday friday saturday sunday tomorrow january february august september october november december'.split(
    ' ',
  );
// Only these are compared, since "money" is as near to "Monday" as "Firday" is to "Friday".
const MAYBE_A_DAY =
  /\b[a-z]{3,7}d(?:ay|ya|y)\b|\bto[mr][a-z]{4,6}\b|\b[a-z]{7,10}(?= \d)|(?<=\d(?:st|nd|rd|th)? )[a-z]{7,10}\b/gi;

// "Remember" is two letters from "December".
const isNear = (word: string, name: string) => word[0] === name[0] && distance(word, name) <= 2;

function misspeltDay(rest: string): string | undefined {
  return rest.match(MAYBE_A_DAY)?.find((word) => NAMES.some((name) => isNear(word.toLowerCase(), name)));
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
    const { place, name, city } = ZONE_AFTER.exec(after)?.groups ?? {};
    const zone =
      place ??
      (name && findZone(name)) ??
      REGION_AFTER.exec(after)?.[0] ??
      (city && zoneOfCity(city) && `${city} time`);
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
