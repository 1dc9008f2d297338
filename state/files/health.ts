import * as z from 'zod/mini';
import { defineFile, instantField } from '../state-file.ts';

const problem = z.object({
  id: z.string(),
  /** What has the problem. A new id for the same subject is a change, not a recovery. */
  subject: z.string(),
  check: z.string(),
  text: z.string(),
  /** What to say when it clears. */
  cleared: z.string(),
  since: instantField,
  told_at: z.nullable(instantField),
  /** The key of the message that told of it. */
  told_in: z.optional(z.string()),
});
export type Problem = z.output<typeof problem>;

export const health = defineFile({
  name: 'health.json',
  holds: 'Open problems, and which damaged files the owner has heard of',
  version: 1,
  schema: z.object({
    /** New with each change. It is part of the key of the next change's messages. */
    revision: z.string(),
    problems: z.array(problem),
    reported_damage: z.array(z.string()),
  }),
  empty: { revision: '', problems: [], reported_damage: [] },
  restore: (saved, present) => (present.revision ? present : { ...saved, reported_damage: [] }),
});
