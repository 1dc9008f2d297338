// Splits "tomorrow 9am call the dentist" into when and what. What could mean two things is refused.
import { UsageError } from '../../rules/errors.ts';
import { wallAt } from '../../rules/local-time.ts';
import { oneLine, quote } from '../../rules/wording.ts';
import { findMentions, type Mention, masked } from './mentions.ts';
import { type Due, resolve } from './resolve.ts';
import { REMIND_ME } from './spellings.ts';
import { REPEATS, unreadWords } from './unread-words.ts';

const EXAMPLE = 'Write it like "tomorrow 9am call the dentist" or "in 20 minutes tea".';
const QUOTE_IT = 'Words in "double quotes" are never read as a time.';
const PREAMBLE = new RegExp(`^(?:[,:;.–—-]* )*(?:${REMIND_ME}[ ,:]*(?:(?:about|of|that) )?)?(?:to )?`, 'i');

const isWeekday = ({ parts, hasClock }: Mention) =>
  parts.isCertain('weekday') && !parts.isCertain('day') && !hasClock;

/** One mention that says it all, or one for the day and one for the time. */
function choose(mentions: readonly Mention[]): Mention[] {
  const isExact = mentions.some(
    ({ isAside, hasClock, parts, counts }) => !isAside && hasClock && (counts || parts.isCertain('meridiem')),
  );
  const plain = mentions.filter(({ isAside, isKept }) => !isAside && !(isKept && isExact));
  if (plain.length === 0) throw new UsageError(`That names no time that Daybell can read. ${EXAMPLE}`);
  const days = plain.filter(({ hasDay }) => hasDay);
  const times = plain.filter(({ hasClock, hasDay }) => hasClock || !hasDay);
  const hasClock = plain.some((mention) => mention.hasClock);
  // An aside is passed over only if it cannot be the part that is missing.
  const rivals = mentions.filter(
    (mention) =>
      mention.isAside && ((mention.hasDay && days.length === 0) || (!hasClock && !isWeekday(mention))),
  );
  if (days.length <= 1 && times.length <= 1 && rivals.length === 0) return plain;
  const named = [...plain, ...rivals].slice(0, 3).map(({ text }) => quote(text));
  throw new UsageError(`That names more than one time: ${named.join(' and ')}. Give one. ${QUOTE_IT}`);
}

function without(sentence: string, chosen: readonly Mention[]): string {
  return chosen.reduceRight((rest, { from, to, isKept }) => {
    if (isKept) return rest;
    const [before, after] = [rest.slice(0, from).replace(/[ ,]+$/, ''), rest.slice(to).trimStart()];
    return before + (/^[,.!?:;](?: |$)/.test(after) ? '' : ' ') + after;
  }, sentence);
}

function reminderTextIn(rest: string): string {
  const text = rest.replace(PREAMBLE, '').replace(/[ ,:;–—-]+$/, '');
  return /^(?:"[^"]*"|“[^”]*”)$/.test(text) ? text.slice(1, -1).trim() : text;
}

export function readReminder(typed: string, now: number, zone: string): Due & { text: string } {
  const sentence = oneLine(typed.replace(/\s/g, ' '));
  const open = masked(sentence);
  const [repeats] = REPEATS.exec(open) ?? [];
  if (repeats) {
    throw new UsageError(
      `A reminder is sent once, so it cannot repeat ${quote(repeats)}. Name one day, or use your calendar. ${QUOTE_IT}`,
    );
  }

  const chosen = choose(findMentions(sentence, wallAt(now, zone)));
  const unread = unreadWords(open, chosen, without(open, chosen));
  if (unread) throw new UsageError(`${quote(unread)} could not be read as a time. ${EXAMPLE} ${QUOTE_IT}`);
  const due = resolve(chosen, now, zone);
  const text = reminderTextIn(without(sentence, chosen));
  if (!/[^ .!?]/.test(text)) throw new UsageError(`That says when, but not what. ${EXAMPLE}`);
  return { ...due, text };
}
