// What the night's skills left for the brief, and which of them failed.
import { messageOf } from '../../rules/errors.ts';
import { isFailure } from '../../rules/run-record.ts';
import { briefPending } from '../../state/files/brief-pending.ts';
import { runs } from '../../state/files/runs.ts';
import type { Context } from '../_kit/skill.ts';
import type { morningBrief } from './manifest.ts';
import type { Brief } from './wording.ts';

export async function readNight({ state }: Pick<Context<typeof morningBrief>, 'state'>) {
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
    if (last?.in_brief_since || (source === 'nightly-housekeeping' && isFailure(last?.outcome)))
      problems.push({
        source,
        text: `${source} failed: ${last?.detail}`,
        extent: 'whole',
        isFailedRun: true,
      });
  }
  return { items, problems };
}
