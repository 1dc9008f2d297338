// A reply to /memory waits in chat's state until Telegram takes it, and may quote a fact.
import { isDeepStrictEqual } from 'node:util';
import { right } from '../../state/contract.ts';
import { type SessionState, sessionState } from '../../state/files/session-state.ts';

const WITHDRAWN = 'Memory changed before this answer could be sent. Send /memory to see it now.';

/** Taking the claim away stops a sender from writing the rest of the old answer back. */
export function withoutMemory(file: SessionState): SessionState {
  const owed = file.owed.map((reply) =>
    reply.parts && reply.command.startsWith('/memory')
      ? { ...reply, parts: [WITHDRAWN], claim: null }
      : reply,
  );
  return { ...file, owed };
}

export const blankMemoryReplies = right(sessionState, 'blanks unsent answers about memory', (before, after) =>
  isDeepStrictEqual(after, withoutMemory(before)),
);
