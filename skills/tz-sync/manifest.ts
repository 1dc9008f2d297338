import { setPlace, setZones, taskTz } from '../../state/files/task-tz.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';

export const tzSync = defineSkill({
  name: 'tz-sync',
  order: 20,
  runsWhen: 'at the start of each heartbeat, and as soon as the zone changes',
  async isWanted({ state, zone }) {
    const { current_tz: announced } = await state.read(taskTz);
    return announced !== null && announced !== zone;
  },
  writes: [setZones],
  run: () => import('./run.ts'),
  commands: { tz: () => import('./commands.ts') },
  ownerWrites: [setPlace],
});

export type Commanding = CommandContext<typeof tzSync>;
