import { homePaths } from '../home.ts';
import { decode, MIB, readBytes } from '../read-file.ts';

export const LARGEST_CONFIG = MIB / 4;

export function readText(path: string): string {
  return decode(readBytes(path, LARGEST_CONFIG) ?? new Uint8Array());
}

/** For a reader that must go on whatever is wrong with the file. */
export function configTextIfAny(home: string): string {
  try {
    return readText(homePaths(home).config);
  } catch {
    return '';
  }
}
