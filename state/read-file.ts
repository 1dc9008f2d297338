import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codeOf } from '../rules/errors.ts';

export const MIB = 1024 * 1024;

/** How many milliseconds a file that has been emptied is taken to be in the middle of a save. */
const LONGEST_SAVE = 500;
/** How many milliseconds a file that has gone is taken to be in the middle of a save. */
const LONGEST_ABSENCE = 60;

/** Undefined if nothing is there. What lies behind a broken link is unknown, so that is an error. */
function statOf(path: string): Stats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats) return stats;
  for (let part = path; ; part = dirname(part)) {
    const found = lstatSync(part, { throwIfNoEntry: false });
    if (!found) continue;
    if (!found.isSymbolicLink() || statSync(part, { throwIfNoEntry: false })) return undefined;
    throw new Error(
      `${path} ${part === path ? 'is' : `is under ${part},`} a link to ${readlinkSync(part)}, which is missing, so it cannot be read. Mount that or put it back, or remove the link.`,
    );
  }
}

/** Unlike `existsSync`, it throws for a path that cannot be reached. */
export function isPresent(path: string): boolean {
  return statOf(path) !== undefined;
}

/** A program that saves in place empties the file first, so a file that was read as empty may not be. */
function isBeingSaved(path: string): boolean {
  const stats = statOf(path);
  // The times are set only once the file has been emptied, and its blocks are given up in between.
  if (!stats || stats.size > 0 || stats.blocks > 0) return true;
  return stats.mtimeMs > stats.birthtimeMs && Math.abs(Date.now() - stats.mtimeMs) < LONGEST_SAVE;
}

/** A file's bytes, or undefined if it is missing. Any other fault is an error, never "empty". */
export function readBytes(path: string, limit = Infinity): Buffer | undefined {
  let bytes = readOnce(path, limit);
  for (let waited = 0; bytes?.length === 0 && waited < LONGEST_SAVE && isBeingSaved(path); waited += 2) {
    block(2);
    bytes = readOnce(path, limit);
  }
  return bytes;
}

/** Reads a file that is seldom missing, and waits briefly if it is. Vim and Emacs move it away to write a new one. */
export function readExpected(path: string, limit = Infinity): Buffer | undefined {
  for (let waited = 0; ; waited += 2) {
    const bytes = readBytes(path, limit);
    const isSteady = bytes
      ? bytes.length === statOf(path)?.size
      : Math.abs(Date.now() - (statOf(dirname(path))?.mtimeMs ?? 0)) > LONGEST_ABSENCE;
    if (isSteady || waited >= LONGEST_ABSENCE) return bytes;
    block(2);
  }
}

export const linesOf = (path: string) => String(readBytes(path) ?? '').split('\n');

function block(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

function readOnce(path: string, limit: number): Buffer | undefined {
  const stats = statOf(path);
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

export const LINE_BREAK = /\r\n|\n|\r/;

/** A folder's names in order, or none if it is missing. */
export function listFolder(path: string): string[] {
  return isPresent(path) ? readdirSync(path).sort() : [];
}
