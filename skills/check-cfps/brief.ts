import { addDays } from '../../rules/time.ts';
import type { SectionContext } from '../_kit/hooks.ts';
import { callsOn, type DatedCall, isLive, remarksOn } from './calls.ts';
import { cfpState } from './state.ts';

const NOTICE_DAYS = 7;
const MOST_UNDECIDED = 10;

const lineOf = (call: DatedCall, date: string) =>
  `${call.name} (${call.place}): ${remarksOn(call, date)} [${call.id}]`;

export default async function linesOn(
  date: string,
  { state, options }: SectionContext<typeof cfpState>,
): Promise<string[]> {
  if (!options) return [];
  const horizon = addDays(date, NOTICE_DAYS);
  const closing = callsOn(await state.read(cfpState), date).filter(
    (call) => isLive(call) && call.deadline <= horizon,
  );
  const leftOut = new Set(closing.filter(({ status }) => status === 'open').slice(MOST_UNDECIDED));
  const lines = closing.filter((call) => !leftOut.has(call)).map((call) => lineOf(call, date));
  return leftOut.size > 0 ? [...lines, `…and ${leftOut.size} more. See \`daybell cfp\`.`] : lines;
}
