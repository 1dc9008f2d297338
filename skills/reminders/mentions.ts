// Finds the days and times that a sentence mentions. chrono-node spots them; what they mean is settled elsewhere.
import type { ParsingComponents, ParsingResult } from 'chrono-node/en';
import { UsageError } from '../../rules/errors.ts';
import { MINUTE } from '../../rules/time.ts';
import { quote } from '../../rules/wording.ts';
import { REMIND_ME, reader, respelled } from './spellings.ts';

export interface Mention {
  /** In lower case. */
  text: string;
  from: number;
  to: number;
  parts: ParsingComponents;
  /** Its parts as one wall time. */
  wall: number;
  hasDay: boolean;
  hasClock: boolean;
  /** Counted from today ("in 3 days"), or from this minute ("in 3 hours"). */
  counts?: 'days' | 'time';
  isSeveral: boolean;
  /** Minutes ahead of UTC, if it says so itself. */
  offset?: number;
  /** It may belong to what is to be remembered: "the 3pm meeting", "Friday's report", "sun cream". */
  isAside: boolean;
  /** A part of the day that is also a word of the text: "take morning pills". */
  isKept: boolean;
}

const VERBATIM = /"[^"]*"|“[^”]*”|\b[a-z]+:\/\/\S+/gi;
const OPENING = new RegExp(`^(?:${REMIND_ME} )?(?=(?:for )?(?:the )?$)`, 'i');
const LEAD_IN = /\b(?:on|at|by|around|(?:in|on) the) $/i;
const ASIDE_BEFORE = /\b(?:for|about|of|from|until|since|the|an?|my|our|your|his|her|their) $/i;
const DOUBTFUL = /^(?:sun|sat|wed|mon|\d+\/\d+)$/;
/** "For 20 minutes" is how long, not when. */
const WHEN_NOT_HOW_LONG = /\b(?:in|after|next|this|last|later|from now|ago|today|tomorrow)\b/;
// "9am get milk" is not in Georgia's time.
const WORDS_LIKE_ZONES = /^(?:act|art|cast|cat|cot|east|eat|get|gilt|mart|met|nut|pet|tot|vet|west|wet)$/;

export function otherZone(name: string): UsageError {
  return new UsageError(`${quote(name)} looks like a time zone. Give the time where you are, or in UTC.`);
}

/** Blanks out quotations and URLs, which are never a time. Positions stay the same. */
export function masked(sentence: string): string {
  return sentence.replace(VERBATIM, (words) => '"'.repeat(words.length));
}

/** Where the mention really ends, and its own offset: chrono-node takes many a next word for a zone. */
function ending({ text, index, start }: ParsingResult): Pick<Mention, 'to' | 'offset'> {
  const to = index + text.length;
  if (!start.isCertain('timezoneOffset')) return { to };
  const [suffix, name = ''] = /[ ,(]+([a-z]{2,5})\)?$/.exec(text.toLowerCase()) ?? [];
  if (suffix && WORDS_LIKE_ZONES.test(name)) return { to: to - suffix.length };
  if (suffix && name !== 'utc' && name !== 'gmt') throw otherZone(name.toUpperCase());
  return { to, offset: start.get('timezoneOffset') ?? 0 };
}

function mentionOf(result: ParsingResult, sentence: string): Mention | [] {
  const { start: parts, index } = result;
  const tags = result.tags();
  if (tags.has('casualReference/now')) return [];
  const counts = tags.has('result/relativeDateAndTime')
    ? 'time'
    : tags.has('result/relativeDate')
      ? 'days'
      : undefined;
  const { to, offset } =
    counts === 'time' ? { to: index + result.text.length, offset: undefined } : ending(result);
  const text = sentence
    .slice(index, to)
    .toLowerCase()
    .replace(/^[ ,]+|[ ,]+$/g, '');
  if (counts && !WHEN_NOT_HOW_LONG.test(text)) return [];

  const hasDay = parts.isCertain('day') || parts.isCertain('weekday') || !!counts;
  const hasClock = parts.isCertain('hour');
  const before = sentence.slice(0, index);
  const from = OPENING.exec(before)?.[0].length ?? LEAD_IN.exec(before)?.index;
  const isDoubtful =
    DOUBTFUL.test(text) || ASIDE_BEFORE.test(before) || (!hasDay && parts.isCertain('month'));
  return {
    text,
    from: from ?? index,
    to,
    parts,
    wall: parts.date().getTime() + (parts.get('timezoneOffset') ?? 0) * MINUTE,
    hasDay,
    hasClock,
    counts,
    isSeveral: !!result.end || (counts === 'time' && tags.has('parser/ENTimeExpressionParser')),
    offset,
    isAside: (from === undefined && isDoubtful) || /^['’]s\b/.test(sentence.slice(to)),
    isKept: from === undefined && /^(?:morning|afternoon|evening|night)$/.test(text),
  };
}

/** chrono-node counts in the process's zone, whose clock changes are not the owner's. */
function withProcessInUtc<Result>(work: () => Result): Result {
  const outer = process.env.TZ;
  process.env.TZ = 'UTC';
  try {
    return work();
  } finally {
    if (outer === undefined) delete process.env.TZ;
    else process.env.TZ = outer;
  }
}

export function findMentions(sentence: string, wallNow: number): Mention[] {
  return withProcessInUtc(() =>
    reader
      .parse(respelled(masked(sentence)), new Date(wallNow))
      .flatMap((result) => mentionOf(result as ParsingResult, sentence)),
  );
}
