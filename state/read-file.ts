import { readdirSync, readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codeOf } from '../rules/errors.ts';

export const MIB = 1024 * 1024;

/** A file's bytes, or undefined if it is missing. Any other fault is an error, never "empty". */
export function readBytes(path: string, limit = Infinity): Buffer | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error(`${path} is not a file. Move it away, or name a file instead.`);
  if (stats.size > limit) {
    throw new Error(
      `${path} is larger than the limit of ${limit / MIB} MiB. Split it, or remove what is old.`,
    );
  }
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new Error(`${path} cannot be read (${codeOf(error)}). Check its permissions.`, { cause: error });
  }
}

/** UTF-8, or what a byte-order mark says. Bytes that are neither become U+FFFD. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

export const NOT_UTF8 = 'some letters cannot be read. Save the file as UTF-8.';

/** For decoded text that is about to be written back. */
export function requireAllLetters(path: string, text: string): void {
  if (text.includes('\ufffd'))
    throw new Error(`${path} is not in UTF-8, so changing it would spoil some letters. Save it as UTF-8.`);
}

export const LINE_BREAK = /\r\n|\n|\r/;

/** A folder's names in order, or none if it is missing. */
export function listFolder(path: string): string[] {
  return statSync(path, { throwIfNoEntry: false }) ? readdirSync(path).sort() : [];
}
