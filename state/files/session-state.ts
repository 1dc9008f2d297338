import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { right } from '../contract.ts';
import { defineFile, instantField, type ValueOf } from '../state-file.ts';
import { claim } from './runs.ts';
import { trouble } from './trouble.ts';

/** Who asked what, and when. Never the arguments, which can hold a secret. */
const question = () => ({
  id: z.string(),
  sender: z.string(),
  /** Such as "/task". */
  command: z.string(),
  at: instantField,
});

const owedReply = () =>
  z.object({
    ...question(),
    to: z.object({ chat: z.number(), message: z.number(), thread: z.optional(z.number()) }),
    /** Nobody is told when a stranger's reply is lost. */
    is_stranger: z.boolean(),
    /** What is still to be sent. Null while the command runs. */
    parts: z.nullable(z.array(z.string())),
    buttons: z.array(z.object({ text: z.string(), callback_data: z.string() })),
    /** Held by the one process that is answering or sending. */
    claim: z.nullable(claim),
    retry_at: z.nullable(instantField),
  });

const lostReply = () =>
  z.object({
    ...question(),
    why: z.string(),
    /** The key of the message that tells of it. */
    told_in: z.optional(z.string()),
  });

export const sessionState = defineFile({
  name: 'session-state.json',
  holds: 'Replies that chat owes or has lost, the updates it has acted on, and the poller’s standing',
  version: 1,
  undo: 'never',
  backup: 'never',
  schema: z.lazy(() =>
    z.object({
      poller: z.nullable(claim),
      trouble: z.nullable(trouble),
      acted_on: z.array(z.string()),
      owed: z.array(owedReply()),
      lost: z.array(lostReply()),
    }),
  ),
  empty: { poller: null, trouble: null, acted_on: [], owed: [], lost: [] },
});
export type SessionState = ValueOf<typeof sessionState>;
export type OwedReply = SessionState['owed'][number];
export type Button = OwedReply['buttons'][number];

export const settleReplies = right(
  sessionState,
  'settles replies, `trouble`',
  (before, after) =>
    isDeepStrictEqual([after.poller, after.acted_on], [before.poller, before.acted_on]) &&
    after.owed.every(({ id }) => before.owed.some((reply) => reply.id === id)),
);
