// Judges a year from the outside: the plan, the inbox, and what the channel took. This folder follows the
// manual's promises and shares no code with Daybell, so one mistake cannot be made in both.
import type { Figure } from '../figure.ts';
import type { Letter, Receipt } from '../receiver.ts';
import type { Plan } from '../year/plan.ts';
import { judgeBriefs } from './briefs.ts';
import { judgeChannel } from './channel.ts';
import { hindsight } from './hindsight.ts';
import { judgeNews } from './news.ts';

export function judgeYear(plan: Plan, inbox: readonly Letter[], receipts: readonly Receipt[]): Figure[] {
  const past = hindsight(plan, inbox);
  return [...judgeBriefs(past), ...judgeNews(past), ...judgeChannel(past, receipts)];
}
