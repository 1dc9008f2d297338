// What a mailbox and a folder have in common.
import type { Orders } from './state.ts';

/** Only the start of a message is read. Its text comes before its attachments. */
export const MESSAGE_BYTES = 512 * 1024;

export interface Batch {
  /** Undefined stands for one that the server would not give. */
  messages: (Uint8Array | undefined)[];
  /** To be saved in the same write as what the messages say. */
  cursor: Partial<Pick<Orders, 'imap' | 'files'>>;
  unread: number;
}

/** Unread mail, newest first. */
export type Source = AsyncIterable<Batch> | Iterable<Batch>;
