// chrono-node passes over what it does not know. These find such words when they would change the time.
import { findZone } from '../../rules/zone-names.ts';
import { type Mention, otherZone } from './mentions.ts';
import { MONTH, ORDINAL } from './spellings.ts';

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

const UNIT = String.raw`(?:\w*day|week(?:end)?|fortnight|month|year|hour|minute|morning|afternoon|evening|night)s?`;

export const REPEATS = anyOf(
  String.raw`\b(?:every|each) ?(?:other |\d+ ?)?${UNIT}\b`,
  // Not "the weekly report".
  String.raw`\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week)days|weekends|(?:hour|dai|night|week|month|year)ly)(?= (?:at|on|to)\b| \d|\W*$)`,
);

const SHIFT_BEFORE = anyOf(
  String.raw`\b(?:half|quarter|five|ten|twenty|\d+)(?: min\w*)? (?:past|to) $`,
  String.raw`\b${UNIT} from $`,
  String.raw`\ba (?:week|fortnight) $`,
  String.raw`\b(?:half|before|after|every|each) $`,
);
const SHIFT_AFTER = /^ (?:and a half|after next|or \d+|week|fortnight)\b/i;
const NUMBER_AFTER = /^,? \d\S*/;
const ZONE_AFTER = /^ \(?(?:(?<place>(?:[A-Z]\w+ ){1,2}time\b)|(?<name>\w+\/[\w/]+))/;

// Not "the 3rd floor", unless "on" makes it as likely a date.
const STRAY_ORDINAL = anyOf(
  String.raw`\bon the ${ORDINAL}|^ ?(?:the )?${ORDINAL}|\b${ORDINAL}(?! (?!of\b|to\b)[a-z])`,
);
const STRAY_DAY = anyOf(
  String.raw`\b${MONTH} \d\d?\b|\b\d\d? ${MONTH}\b`,
  String.raw`\b\d\d?/\d\d?\b|\b\d{1,4}[-.]\d\d?[-.]\d*`,
  String.raw`\btom+or+ow?\b`,
);
const STRAY_CLOCK = anyOf(
  String.raw`\b\d\d?[:.h]\d\d\b|\b\d+ ?[ap]m\b`,
  String.raw`\bat (?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b`,
);

/** `rest` is the sentence without the chosen mentions. */
export function unreadWords(sentence: string, chosen: readonly Mention[], rest: string): string | undefined {
  const hasClock = chosen.some((mention) => mention.hasClock);
  const hasDay = chosen.some((mention) => mention.hasDay);
  for (const { from, to } of chosen) {
    const after = sentence.slice(to);
    const { place, name } = ZONE_AFTER.exec(after)?.groups ?? {};
    const zone = place ?? (name && findZone(name));
    if (hasClock && zone) throw otherZone(zone);
    const [leading = ''] = SHIFT_BEFORE.exec(sentence.slice(0, from)) ?? [];
    const [trailing = ''] = SHIFT_AFTER.exec(after) ?? (hasClock ? null : NUMBER_AFTER.exec(after)) ?? [];
    if (leading || trailing) return leading + sentence.slice(from, to) + trailing;
  }
  const stray = (isSettled: boolean, pattern: RegExp) =>
    isSettled ? undefined : pattern.exec(rest)?.[0].trim();
  // A weekday is not yet a date: "Friday at 9am on the 22nd".
  const hasDate = chosen.some(({ parts, counts }) => counts || parts.isCertain('day'));
  return stray(hasDate, STRAY_ORDINAL) ?? stray(hasDay, STRAY_DAY) ?? stray(hasClock, STRAY_CLOCK);
}
