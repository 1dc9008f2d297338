// Reads config.yaml, and falls back on the last good version while it is broken.
import { statSync } from 'node:fs';
import type * as z from 'zod/mini';
import { messageOf, UsageError } from '../../rules/errors.ts';
import type { State } from '../contract.ts';
import { configState } from '../files/config-state.ts';
import { homePaths } from '../home.ts';
import { decode, MIB, readBytes } from '../read-file.ts';
import { placesIn, withoutUrls, withUrls, withUrlsAt } from './hidden-urls.ts';

import type { Settings } from './settings.ts';

export const LARGEST_CONFIG = MIB / 4;

export interface Config {
  settings: Settings;
  /** What is wrong with config.yaml, when `settings` is its last good version. */
  error?: string;
}

interface Read {
  settings: Settings;
  data: unknown;
  text: string;
}

export function readText(path: string): string {
  return decode(readBytes(path, LARGEST_CONFIG) ?? new Uint8Array());
}

async function readSettings(home: string, schema: z.ZodMiniType<Settings>): Promise<Read> {
  const path = homePaths(home).config;
  const { parseConfig } = await import('./parse.ts');
  try {
    const text = readText(path);
    return { ...parseConfig(path, text, schema), text };
  } catch (error) {
    throw new UsageError(messageOf(error), { cause: error });
  }
}

function textIfAny(home: string): string {
  try {
    return readText(homePaths(home).config);
  } catch {
    return '';
  }
}

/** Remembers each good version, to survive a broken one and to spare a tick the YAML parser. */
export async function loadConfig(
  home: string,
  schema: z.ZodMiniType<Settings>,
  state: State<never, typeof configState>,
): Promise<Config & { errorChanged: boolean }> {
  // Before the stamp, so that a stamp which is unchanged vouches for this text.
  const text = textIfAny(home);
  const stats = statSync(homePaths(home).config, { throwIfNoEntry: false });
  const stamp = `${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
  const known = await state.read(configState);

  // A file system that keeps whole seconds could give two versions one stamp.
  const isUnchanged = known.stamp === stamp && known.error === null && stats && stats.ctimeMs % 1000 !== 0;
  const data = isUnchanged && known.last_good && withUrlsAt(known.last_good, known.places ?? {}, text);
  const remembered = data ? schema.safeParse(data).data : undefined;
  if (remembered) return { settings: remembered, errorChanged: false };

  let read: Read;
  try {
    read = await readSettings(home, schema);
    // A failed save or a slip of `mv` would otherwise switch off every channel, in silence.
    if (!read.text.trim() && known.last_good && known.last_good !== '{}')
      throw new UsageError(
        `${homePaths(home).config} is ${stats ? 'empty' : 'missing'}, though it had settings. Put it back, or write {} in it to have none.`,
      );
  } catch (fault) {
    const settings = known.last_good && schema.safeParse(await withUrls(known.last_good, text)).data;
    if (!settings) throw fault;
    const error = messageOf(fault);
    if (known.error !== error) await state.update(configState, (stored) => ({ ...stored, stamp, error }));
    return { settings, error, errorChanged: known.error !== error };
  }

  if (known.stamp !== stamp || known.error !== null || !known.places) {
    const lastGood = await withoutUrls(read.data);
    const places = await placesIn(read.text, read.data);
    await state.update(configState, () => ({ stamp, last_good: lastGood, places, error: null }));
  }
  return { settings: read.settings, errorChanged: known.error !== null };
}
