// What the night's skills left for the brief, and which of them failed.

import { messageOf } from '../../rules/errors.ts';
import { isFailure } from '../../rules/run-record.ts';
import { briefPending, type PendingItem } from '../../state/files/brief-pending.ts';
import { runs } from '../../state/files/runs.ts';
import type { Context } from '../_kit/skill.ts';
import type { morningBrief } from './manifest.ts';
import type { Brief } from './wording.ts';

export async function readNight(
  { state, builtIn }: Pick<Context<typeof morningBrief>, 'state' | 'builtIn'>,
  isShown: (item: PendingItem) => boolean,
) {
  const problems: Brief['problems'] = [];
  const orEmpty =
    <Value>({ name, empty }: { name: string; empty: Value }) =>
    (error: unknown) => {
      problems.push({ source: name, text: messageOf(error), extent: 'whole' });
      return empty;
    };
  const { items } = await state.read(briefPending).catch(orEmpty(briefPending));
  const { skills } = await state.read(runs).catch(orEmpty(runs));
  for (const [source, { last }] of Object.entries(skills)) {
    // A step of the brief has just run, and its section says if it failed.
    if (builtIn.some(({ name, stepOf }) => name === source && stepOf === 'morning-brief')) continue;
    const text = `${source} failed: ${last?.detail}`;
    if (last?.in_brief_since || (source === 'nightly-housekeeping' && isFailure(last?.outcome)))
      problems.push({ source, text, extent: 'whole', isFailedRun: true });
  }
  return { items: items.filter(isShown), problems };
}
