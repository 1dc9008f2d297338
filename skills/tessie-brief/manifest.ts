import { MINUTE } from '../../rules/time.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import { tessie } from './options.ts';

export const tessieBrief = defineSkill({
  name: 'tessie-brief',
  order: 100,
  stepOf: 'morning-brief',
  runsWhen: 'before each brief, as a step of morning-brief, once config.yaml has a tessie section',
  isIdle: async ({ options }) => !options,
  options: tessie,
  optionsKey: 'tessie',
  timeLimit: 2 * MINUTE,
  run: () => import('./run.ts'),
  commands: { vehicles: () => import('./commands.ts') },
  brief: {
    guardedBy: 'vehicle_summary',
    section: { heading: 'Vehicles', field: 'vehicles', isUrgent: true },
  },
  hooks: { doctor: () => import('./doctor.ts') },
});

export type Commanding = CommandContext<typeof tessieBrief>;
