// Reads and writes a systemd unit or a launchd property list. One that the owner wrote is never touched.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { UsageError } from '../../rules/errors.ts';
import { MIB, readBytes } from '../../state/read-file.ts';
import { MARK } from './manager.ts';

export function readOwnFile(path: string): string | undefined {
  const text = readBytes(path, MIB)?.toString();
  return text?.includes(MARK) ? text : undefined;
}

export const isOwnFile = (path: string) => readOwnFile(path) !== undefined;

export function writeOwnFile(path: string, text: string): void {
  if (existsSync(path) && !isOwnFile(path))
    throw new UsageError(`${path} was not written by Daybell. Move it away, and install again.`);
  mkdirSync(dirname(path), { recursive: true });
  // launchd refuses a file that others can write.
  writeFileAtomic.sync(path, text, { mode: 0o644 });
}
