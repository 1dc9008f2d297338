// When a show is expected, and so how often it is worth asking about.
import { localDate } from '../../rules/local-time.ts';
import { daysBetween } from '../../rules/time.ts';
import { parseDate } from '../../rules/typed-dates.ts';
import { oneLine } from '../../rules/wording.ts';
import type { ShowEntry } from './state.ts';

type Expected = NonNullable<ShowEntry['expected']>;

const LEAD_DAYS = 7;
export const DAYS_BETWEEN_CHECKS = { day: 1, month: 7, quarter: 14, year: 30 };

/** Words that name no period, such as "late 2027", are kept as vague. A mistyped date is refused. */
export function parseExpected(typed: string, today: string): Expected {
  const text = oneLine(typed);
  if (/^\d{4}$/.test(text)) return { text, from: `${text}-01-01`, precision: 'year' };

  const { year, part } =
    (
      /^(?<year>\d{4})[-/. ]?(?<part>q\d|\d\d?|[a-z]+)$/i.exec(text) ??
      /^(?<part>q\d|\d\d?|[a-z]+)[-/., ]+(?<year>\d{4})$/i.exec(text)
    )?.groups ?? {};
  if (part && /\d/.test(part)) {
    const isQuarter = /^q/i.test(part);
    const month = isQuarter ? Number(part.slice(1)) * 3 - 2 : part;
    return { text, from: parseDate(`${year}-${month}-01`), precision: isQuarter ? 'quarter' : 'month' };
  }
  try {
    if (part) return { text, from: parseDate(`1 ${part} ${year}`), precision: 'month' };
    const date = parseDate(text, today);
    return { text: date, from: date, precision: 'day' };
  } catch (error) {
    if (/\d/.test(text.replace(/\d{4}/, ''))) throw error;
    return { text, from: null, precision: 'year' };
  }
}

export function isDue(show: ShowEntry, today: string, zone: string): boolean {
  const waited = daysBetween(localDate(Date.parse(show.checked_at), zone), today);
  // A check in the future was made under a wrong clock, and must not put off the next.
  const hasWaited = (days: number) => waited >= days || waited < 0;
  const isDueBy = ({ from, precision }: Omit<Expected, 'text'>) =>
    (!from || daysBetween(today, from) <= LEAD_DAYS) && hasWaited(DAYS_BETWEEN_CHECKS[precision]);

  if (show.verdict === 'released')
    return show.episodes && (!show.ended || hasWaited(DAYS_BETWEEN_CHECKS.year));
  if (show.verdict === 'cancelled') return hasWaited(DAYS_BETWEEN_CHECKS.year);
  // A run by hand on the morning of the premiere must not cost that night its check.
  if (show.verdict === 'unreleased' && show.premiere && show.premiere <= today) return true;
  const announced = show.verdict === 'unreleased' && show.premiere;
  if (announced && isDueBy({ from: announced, precision: 'day' })) return true;
  return isDueBy(show.expected ?? { from: null, precision: 'year' });
}
