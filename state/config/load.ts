// Reads config.yaml, and falls back on the last good version while it is broken.
import { existsSync, type Stats, statSync } from 'node:fs';
import type * as z from 'zod/mini';
import { messageOf, UsageError } from '../../rules/errors.ts';
import type { State } from '../contract.ts';
import { configState } from '../files/config-state.ts';
import { homePaths } from '../home.ts';
import { Secrets } from '../secrets.ts';
import { withSecrets } from './hidden-urls.ts';
import type { Settings } from './settings.ts';
import { configTextIfAny, readText } from './text.ts';

interface Config {
  settings: Settings;
  /** What is wrong with config.yaml, when `settings` is its last good version. */
  error?: string;
  /** The text that `settings` came from, unless it is the last good version. */
  text?: string;
  errorChanged: boolean;
  mayHaveNewSecrets: boolean;
}

const stampOf = (stats?: Stats) => `${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;

/** Remembers each good version, to survive a broken one and to spare a tick the YAML parser. */
export async function loadConfig(
  home: string,
  schema: z.ZodMiniType<Settings>,
  state: State<never, typeof configState>,
): Promise<Config> {
  // The text is read before the file's times, so that an edit in between shows as a new stamp.
  let text = configTextIfAny(home);
  const { config, secrets } = homePaths(home);
  const stats = statSync(config, { throwIfNoEntry: false });
  const stamp = `${stampOf(stats)} ${stampOf(existsSync(secrets) ? statSync(secrets) : undefined)}`;
  const known = await state.read(configState);
  const isNew = known.stamp !== stamp;

  // A file system that keeps whole seconds could give two versions one stamp.
  const isUnchanged = !isNew && known.error === null && stats && stats.ctimeMs % 1000 !== 0;
  const copy = isUnchanged && known.last_good ? withSecrets(known.last_good, text) : undefined;
  const remembered = copy?.isWhole && schema.safeParse(copy.data).data;
  if (remembered) return { settings: remembered, text, errorChanged: false, mayHaveNewSecrets: false };

  const { parseConfig } = await import('./parse.ts');
  let read: { settings: Settings; data: unknown };
  try {
    text = readText(config);
    read = parseConfig(config, text, schema);
    // A failed save or a slip of `mv` would otherwise switch off every channel, in silence.
    if (!text.trim() && known.last_good && known.last_good !== '{}')
      throw new UsageError(
        `${config} is ${stats ? 'empty' : 'missing'}, though it had settings. Put it back, or write {} in it to have none.`,
      );
  } catch (fault) {
    const error = new Secrets(home).redact(messageOf(fault));
    const settings = known.last_good && schema.safeParse(withSecrets(known.last_good, text).data).data;
    if (!settings) throw new UsageError(error);
    const errorChanged = known.error !== error;
    if (isNew || errorChanged) await state.update(configState, (stored) => ({ ...stored, stamp, error }));
    return { settings, error, errorChanged, mayHaveNewSecrets: isNew };
  }

  if (isNew || known.error !== null) {
    const { withoutSecrets } = await import('./last-good.ts');
    const lastGood = withoutSecrets(read.data, new Secrets(home).filter());
    await state.update(configState, () => ({ stamp, last_good: lastGood, error: null }));
  }
  return { settings: read.settings, text, errorChanged: known.error !== null, mayHaveNewSecrets: isNew };
}
