import * as z from 'zod/mini';
import { MINUTE } from '../../rules/time.ts';
import { feature, list, text, yesOrNo } from '../../state/config/fields.ts';
import { serverUrl } from '../../state/config/services.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import { cfpState, cfpStateByOwner, refreshCalls } from './state.ts';

/** A list, whose brackets may be left out. */
function names(most: number) {
  const name = text.check(z.regex(/^(?=.*\p{L}).{1,60}$/u, 'Expected a name of up to 60 characters here.'));
  const atCommas = z.transform((value): unknown =>
    typeof value === 'string' ? value.split(/[,;]/).filter((part) => part.trim()) : value,
  );
  return z._default(z.pipe(atCommas, list(name, most)), []);
}

export const checkCfps = defineSkill({
  name: 'check-cfps',
  order: 70,
  stepOf: 'nightly-housekeeping',
  runsWhen: 'each night, as a step of nightly-housekeeping, once it is configured',
  isIdle: async ({ options }) => !options,
  timeLimit: 3 * MINUTE,
  options: feature(() => ({
    topics: names(40),
    regions: names(200),
    exclude_regions: names(200),
    online: z._default(yesOrNo, false),
    base_url: z.optional(serverUrl),
  })),
  writes: [refreshCalls],
  run: () => import('./run.ts'),
  commands: { cfp: () => import('./commands.ts') },
  ownerWrites: [cfpStateByOwner],
  brief: {
    section: {
      heading: 'Calls for papers',
      field: 'cfps',
      reads: [cfpState],
      load: () => import('./brief.ts'),
    },
  },
  hooks: { demo: () => import('./demo.ts') },
});

export type CfpOptions = NonNullable<z.output<NonNullable<typeof checkCfps.options>>>;

export type Commanding = CommandContext<typeof checkCfps>;
