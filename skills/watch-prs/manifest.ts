import { offerFacts } from '../../state/files/memory.ts';
import { manageDeliveries, outbox } from '../../state/files/outbox.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import type { Context } from '../_kit/skill.ts';
import { recordWatchChecks, watches, watchesByOwner } from './state.ts';
import { needsRun, TIME_LIMIT } from './timing.ts';

export const watchPrs = defineSkill({
  name: 'watch-prs',
  order: 120,
  runsWhen: 'whenever a watch is due for a check. `daybell watch list` says when that is',
  runsOnItsOwn: true,
  async isWanted({ state, now }) {
    const file = await state.read(watches);
    return file.watches.some((watch) => needsRun(watch, file, now));
  },
  timeLimit: TIME_LIMIT,
  reads: [outbox],
  writes: [recordWatchChecks, offerFacts],
  run: () => import('./run.ts'),
  commands: { watch: () => import('./commands.ts') },
  ownerWrites: [watchesByOwner, manageDeliveries],
  hooks: {
    doctor: () => import('./doctor.ts'),
    status: () => import('./status.ts'),
    dashboard: () => import('./panel.ts'),
    onSecret: () => import('./on-secret.ts'),
    activity: () => import('./activity.ts'),
  },
  panel: { title: 'Watches', file: watches },
  activityOption: { name: 'watch', help: 'only what concerns this watch, given its id or URL' },
});

export type Run = Context<typeof watchPrs>;
export type Commanding = CommandContext<typeof watchPrs>;
