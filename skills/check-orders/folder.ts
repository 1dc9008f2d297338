// Unread mail from a folder of .eml files.

import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../rules/errors.ts';
import { digest } from '../_kit/digest.ts';
import { type Batch, MESSAGE_BYTES } from './source.ts';

const MOST_FILES = 100_000;
const BATCH_FILES = 1000;
const BATCH_BYTES = 32 * MESSAGE_BYTES;

const unreadable = (path: string, error: unknown) =>
  new Error(`${path} cannot be read (${codeOf(error)}). Check that it exists, and its permissions`);

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
      (name) => /\.eml$/i.test(name) && !/(^|\/)(\.|__MACOSX)/.test(name),
    );
  } catch (error) {
    throw unreadable(folder, error);
  }
}

function listMail(folder: string) {
  const names = namesIn(folder);
  if (names.length > MOST_FILES)
    throw new Error(`${folder} has more than ${MOST_FILES} .eml files. Move the old ones away`);
  return names.flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return [];
    // With its size in the key, a file that was still being written is read again.
    const key = digest(name, stats.size);
    return { path, key, bytes: Math.min(stats.size, MESSAGE_BYTES), changedAt: stats.mtimeMs };
  });
}

function readStart(path: string, bytes: number): Uint8Array {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.alloc(bytes);
    return buffer.subarray(0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}

export function* readFolder(folder: string, cursor: string): Generator<Batch> {
  const known = new Set(cursor.split(' '));
  const files = listMail(folder);
  const read = files.map(({ key }) => key).filter((key) => known.has(key));
  const unread = files.filter(({ key }) => !known.has(key)).sort((a, b) => a.changedAt - b.changedAt);

  let failure: Error | undefined;
  while (unread.length > 0) {
    const messages: Batch['messages'] = [];
    for (let bytes = 0; bytes < BATCH_BYTES && messages.length < BATCH_FILES;) {
      const file = unread.pop();
      if (!file) break;
      try {
        messages.push(readStart(file.path, file.bytes));
        read.push(file.key);
      } catch (error) {
        failure ??= unreadable(file.path, error);
      }
      bytes += file.bytes;
    }
    yield { messages, cursor: { files: read.join(' ') }, unread: unread.length };
  }
  // A file that cannot be opened holds up no other, but it is still unread.
  if (failure) throw failure;
}
