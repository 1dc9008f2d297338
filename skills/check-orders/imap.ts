// Unread mail from an IMAP mailbox. EXAMINE and BODY.PEEK leave every flag as it was.

import type { FetchMessageObject, FetchQueryObject } from 'imapflow';
import { DAY } from '../../rules/time.ts';
import type { Secrets } from '../../state/secrets.ts';
import { digest } from '../_kit/digest.ts';
import { type Connection, connectionTo } from './imap-connection.ts';
import type { ImapOptions } from './manifest.ts';
import { type Batch, MESSAGE_BYTES } from './source.ts';
import type { Orders } from './state.ts';

// Twice the age of the oldest order that is flagged as never shipped. Older mail is not downloaded.
const LOOK_BACK = 180 * DAY;
const BATCH_MESSAGES = 500;
// A batch is small enough to arrive within the time limit at one megabit a second.
const BATCH_BYTES = 6 * MESSAGE_BYTES;

type Span = [first: number, last: number];

/** The spans with all that lies from `first` to `last` added, which absorbs any that it touches. */
function including(spans: readonly Span[], first: number, last: number): Span[] {
  const touches = ([from, to]: Span) => from <= last + 1 && to >= first - 1;
  const ends = [first, last, ...spans.filter(touches).flat()];
  return [...spans.filter((span) => !touches(span)), [Math.min(...ends), Math.max(...ends)]];
}

/** The messages by UID. One that was expunged meanwhile is absent. */
function fetchEach({ ask }: Connection, uids: readonly number[], query: FetchQueryObject) {
  return ask(async (client) => {
    const wanted = new Set(uids);
    const found = new Map<number, FetchMessageObject>();
    for await (const message of client.fetch(uids.join(','), query, { uid: true })) {
      // A server may also report, unasked, that a message's flags changed.
      if (wanted.has(message.uid)) found.set(message.uid, { ...found.get(message.uid), ...message });
    }
    return found;
  });
}

async function* batchesOf(connection: Connection, uids: readonly number[]): AsyncGenerator<number[]> {
  for (let start = 0; start < uids.length; start += BATCH_MESSAGES) {
    const next = uids.slice(start, start + BATCH_MESSAGES);
    const sizes = await fetchEach(connection, next, { size: true });
    let batch: number[] = [];
    let bytes = 0;
    for (const uid of next) {
      batch.push(uid);
      bytes += Math.min(sizes.get(uid)?.size ?? MESSAGE_BYTES, MESSAGE_BYTES);
      if (bytes < BATCH_BYTES && uid !== next.at(-1)) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
  }
}

export async function* readMailbox(
  options: ImapOptions,
  secrets: Secrets,
  cursor: Orders['imap'],
  now: number,
): AsyncGenerator<Batch> {
  const connection = connectionTo(options, secrets);
  const { ask } = connection;
  try {
    await ask((client) => client.connect());
    const { uidValidity } = await ask((client) => client.mailboxOpen(options.mailbox, { readOnly: true }));
    const mailbox = digest(options.host, options.username, options.mailbox, uidValidity);
    let read = cursor?.mailbox === mailbox ? cursor.read : [];

    const recent = await ask((client) => client.search({ since: new Date(now - LOOK_BACK) }, { uid: true }));
    if (!recent) throw new Error('the server did not list its mail. If that lasts, check mailbox');
    recent.sort((a, b) => b - a);
    const uids = recent.filter((uid) => !read.some(([first, last]) => first <= uid && uid <= last));
    // Reaching down to the span below keeps the cursor short when the mail in between was deleted.
    const reachDown = (uid: number) => (recent.find((other) => other < uid) ?? uid - 1) + 1;

    let unread = uids.length;
    for await (const batch of batchesOf(connection, uids)) {
      const found = await fetchEach(connection, batch, { source: { maxLength: MESSAGE_BYTES } });
      read = including(read, reachDown(Math.min(...batch)), Math.max(...batch));
      unread -= batch.length;
      const messages = [...found.values()].map(({ source }) => source?.subarray(0, MESSAGE_BYTES));
      yield { messages, cursor: { imap: { mailbox, read } }, unread };
    }
  } finally {
    connection.close();
  }
}
