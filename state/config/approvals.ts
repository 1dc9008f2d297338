import * as z from 'zod/mini';
import { choice, feature } from './fields.ts';

// With `approvals: off` the section is absent, which is the default mode. Only a mode changes anything.
export const approvals = feature(() => ({ mode: z.optional(choice('readonly', 'locked')) }));
