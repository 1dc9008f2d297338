import { MINUTE } from '../../rules/time.ts';
import { offerFacts } from '../../state/files/memory.ts';
import { outbox } from '../../state/files/outbox.ts';
import { recordWatchChecks, watches } from '../../state/files/watches.ts';
import { defineSkill } from '../_kit/skill.ts';
import { needsRun } from './timing.ts';

export const watchPrs = defineSkill({
  name: 'watch-prs',
  runsWhen: 'whenever a watch is due for a check. `daybell watch list` says when that is',
  runsOnItsOwn: true,
  async isWanted({ state, now }) {
    const file = await state.read(watches);
    return file.watches.some((watch) => needsRun(watch, file, now));
  },
  timeLimit: 4 * MINUTE,
  reads: [outbox],
  writes: [recordWatchChecks, offerFacts],
});
