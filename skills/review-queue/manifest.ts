import * as z from 'zod/mini';
import { feature, yesOrNo } from '../../state/config/fields.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';

export const reviewQueue = defineSkill({
  name: 'review-queue',
  order: 105,
  stepOf: 'morning-brief',
  runsWhen: 'before each brief, as a step of morning-brief, once it is configured',
  isIdle: async ({ options }) => !options,
  options: feature(() => ({ teams: z._default(yesOrNo, false) })),
  run: () => import('./run.ts'),
  commands: { reviews: () => import('./commands.ts') },
  brief: { guardedBy: 'list_reviews', section: { heading: 'Pull requests', field: 'pull_requests' } },
});

export type Commanding = CommandContext<typeof reviewQueue>;
