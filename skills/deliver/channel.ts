import type { Message } from '../../state/files/outbox.ts';
import type { Secrets } from '../../state/secrets.ts';
import { ServiceError } from '../_kit/service-error.ts';

/** The answer could be the receiver's or a portal's, so the message may or may not have arrived. */
export class UnclearAnswer extends ServiceError {}

/** One piece of a message, small enough for its channel. */
export interface Part {
  message: Message;
  text: string;
  /** From 0. */
  index: number;
  count: number;
  /** It is of little use if it comes late. */
  isUrgent?: boolean;
}

/** What a channel keeps between runs, such as the id of the pinned brief. Never a secret. */
export type Memo = Record<string, string>;

export interface Channel {
  /** The same text must always give the same parts, since a restart goes on from the next one. */
  split(text: string): string[];
  /**
   * Resolves only on the service's acknowledgement, and otherwise throws a ServiceError. It may change
   * `memo`, which is saved whether or not it succeeds.
   */
  send(part: Part, memo: Memo): Promise<void>;
  /** Work that follows a part once it is settled, such as pinning. A failure here sends nothing again. */
  afterwards?(part: Part, memo: Memo): Promise<void>;
  /** Checks what can be checked without sending, and says what it found in a few words. */
  probe(): Promise<string>;
}

/** Must not throw: a missing secret is for `send` and `probe` to report. */
export type OpenChannel<Options> = (options: Options, secrets: Secrets) => Channel;
