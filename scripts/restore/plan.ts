// What a restore would change. Everything is read and checked here, before anything is written.

import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { BLANK } from '../../rules/secret-filter.ts';
import type { Restoring } from '../../skills/_kit/hooks.ts';
import { COMMENT_LEFT_OUT, configCopy } from '../../skills/backup/config-copy.ts';
import {
  coveredTasks,
  inHome,
  OUTSIDE,
  OWN_STATE,
  stateName,
  WITHHELD,
} from '../../skills/backup/coverage.ts';
import { fileCopy } from '../../skills/backup/file-copy.ts';
import { LEFT_OUT } from '../../state/config/fields.ts';
import { revealInText, STAND_IN } from '../../state/config/hidden-urls.ts';
import { parseConfig } from '../../state/config/parse.ts';
import type { Settings } from '../../state/config/settings.ts';
import { configTextIfAny } from '../../state/config/text.ts';
import { inboxOf } from '../../state/files/inbox.ts';
import { outbox, plainMessage } from '../../state/files/outbox.ts';
import { filesUnder } from '../../state/folders.ts';
import { homePaths } from '../../state/home.ts';
import { readTiers, TIERS_FILE, tiersPath } from '../../state/household/document.ts';
import { decode, readBytes } from '../../state/read-file.ts';
import { Secrets } from '../../state/secrets.ts';
import { deserialise, type StateFile } from '../../state/state-file.ts';
import { STATE_FILES } from '../runner/built-in.ts';
import { schemaFor } from '../runner/session.ts';
import { fillBlanks } from './blanks.ts';
import { skillParts } from './skill-parts.ts';
import type { Snapshot } from './snapshot.ts';

export interface Plan {
  /** null removes a file that the backup does not have. */
  files: { name: string; path: string; content: Buffer | null }[];
  state: { file: StateFile; saved: unknown }[];
  /** The marks of what the owner has removed, by the home's record or the latest backup's. */
  removed: Set<string>;
  /** The lines of config.yaml that lack their secret. */
  hiddenLines: number[];
  /** The lines of other files that will have a blank where a secret stood. */
  blanks: { name: string; lines: number[] }[];
  /** Task lists from outside the home, when the saved configuration does not say where they belong. */
  unplaced: { name: string; content: Buffer }[];
  /** What the owner should know once it is done. */
  remarks: string[];
  /** What the skills add to its JSON. */
  fields: object;
}

// A backup from a remote is not trusted to name these.
const NEVER_WRITTEN = new RegExp(
  `^(secrets\\.(env|seen)$|${WITHHELD}$|(state|backup|replaced|cache|${OUTSIDE})/)`,
  'i',
);

const CONFIG_BROKEN = 'The backup’s config.yaml has a mistake. `daybell doctor` names the line.';
const NO_COMMENTS = 'Some comments in config.yaml were not backed up, since they may hold a password.';
const TIERS_KEPT = `${TIERS_FILE} was left as it is, since the backup’s could let in someone who has been removed. To take that one, move this one away and restore again.`;
const TIERS_RESTORED = `${TIERS_FILE} is as it was in the backup. Check that it still says who may call what.`;
const COMMENT_MARKS = new RegExp(`^ *${COMMENT_LEFT_OUT}\\r?\\n| *${COMMENT_LEFT_OUT}`, 'gm');

/** With `skipsDamaged`, a file that is damaged counts as empty. */
function savedState({ files }: Snapshot, skipsDamaged = false): Plan['state'] {
  const months = [...files.keys()].flatMap(
    (name) => /^state\/inbox\/(\d{4}-\d\d)\.json$/.exec(name)?.[1] ?? [],
  );
  const read = <Value>(file: StateFile<string, Value>) => {
    const bytes = files.get(stateName(file));
    const saved = (bytes && deserialise(file, bytes)) ?? (!bytes || skipsDamaged ? file.empty : undefined);
    if (saved === undefined)
      throw new Error(`${stateName(file)} is damaged in that backup. Choose an earlier one with --at.`);
    return { file, saved };
  };
  // What was still queued must be neither lost nor sent again, so it goes straight to the inbox.
  const waiting = read(outbox).saved.queued.map((message) => ({
    file: inboxOf(message.created_at.slice(0, 7)),
    saved: { messages: [plainMessage(message)] },
  }));
  const covered = [...STATE_FILES.filter(({ backup }) => backup !== 'never'), ...months.map(inboxOf)];
  return [...covered.map((file) => read(file)), ...waiting];
}

function settingsIn(config: string, { files }: Snapshot): Settings | undefined {
  // The configuration may set a time for one of the owner's skills.
  const ownNames = new Set(
    [...files.keys()].flatMap((name) => /^(?:state\/)?skills\/([^/]+)\//.exec(name)?.[1] ?? []),
  );
  try {
    return parseConfig('config.yaml', config, schemaFor(undefined, [...ownNames])).settings;
  } catch {
    return undefined;
  }
}

/** The saved config.yaml, with each secret that the present one still has. */
function savedConfig(home: string, { files }: Snapshot, secrets: Secrets): string {
  const present = configTextIfAny(home);
  const saved = revealInText(decode(files.get('config.yaml') ?? new Uint8Array()), present);
  const asSaved = () => Buffer.from(revealInText(configCopy(present, {}, secrets), present));
  return String(fillBlanks(Buffer.from(saved), Buffer.from(present), asSaved).content);
}

function linesLackingSecrets(config: string): number[] {
  const lacksOne = (line: string) => [STAND_IN, LEFT_OUT, BLANK].some((mark) => line.includes(mark));
  return config
    .split('\n')
    .flatMap((line, index) => (lacksOne(line.replace(/(^|\s)#.*/, '')) ? index + 1 : []));
}

export async function planRestore(
  home: string,
  snapshot: Snapshot,
  latest: Snapshot,
  moment: Pick<Restoring, 'now' | 'zone'>,
): Promise<Plan> {
  const secrets = new Secrets(home);
  const marked = savedConfig(home, snapshot, secrets);
  const config = marked.replace(COMMENT_MARKS, '');
  const savedSettings = settingsIn(config, snapshot);
  // An earlier release saved config.yaml even with a mistake in it.
  const settings = savedSettings ?? parseConfig('config.yaml', '', schemaFor()).settings;
  const tasks = new Map(coveredTasks(home, settings).map(({ name, path }) => [name, path]));

  const pathOf = (name: string) => {
    if (name === TIERS_FILE) return tiersPath({ home, settings });
    if (name.startsWith(`${OUTSIDE}/`)) return tasks.get(name);
    return OWN_STATE.test(name) || !NEVER_WRITTEN.test(name) ? join(home, name) : undefined;
  };

  const saved = [...snapshot.files].flatMap(([name, chosen]) => {
    // Earlier tiers could let in someone who has been removed.
    const bytes = (name === TIERS_FILE && latest.files.get(name)) || chosen;
    const path = pathOf(name);
    // The activity log only grows, so a month that is here is at least as whole as its copy.
    if (!path || (name.startsWith('logs/') && (readBytes(path)?.length ?? 0) >= bytes.length)) return [];
    const filled =
      name === 'config.yaml'
        ? { content: Buffer.from(config), blankLines: [] }
        : fillBlanks(bytes, readBytes(path), (present) => fileCopy(name, present, secrets.filter()));
    return { name, path: existsSync(path) ? realpathSync(path) : path, ...filled };
  });
  // Nothing is removed from behind a link, where other programs may keep their own files.
  const newer = filesUnder(homePaths(home).memory, 'memory/')
    .filter((name) => !snapshot.files.has(name))
    .map((name) => ({ ...inHome(home, name), content: null }));
  const changed = saved.filter(({ path, content }) => !readBytes(path)?.equals(content));
  const tiers = changed.find(({ name }) => name === TIERS_FILE);
  const keepsTiers = tiers && (await readTiers({ home, settings }).catch(() => undefined))?.exists;
  // A new home has no record of the owner's later decisions, but the latest backup has.
  const later = latest.id === snapshot.id ? undefined : latest;
  const { parts, removed } = await skillParts(home, snapshot, later, moment);
  const withheld = String(snapshot.files.get(WITHHELD) ?? '')
    .split('\n')
    .filter((name) => name && !existsSync(join(home, name)));
  const skipped = parts
    .flatMap(({ keeps = [] }) => keeps.map(stateName))
    .concat(keepsTiers ? TIERS_FILE : []);
  return {
    files: [...changed.filter(({ name }) => !skipped.includes(name)), ...newer],
    state: [
      ...(later ? savedState(later, true).filter(({ file }) => file.restore) : []),
      ...savedState(snapshot),
    ],
    removed,
    fields: Object.assign({}, ...parts.map(({ json }) => json)),
    hiddenLines: linesLackingSecrets(config),
    blanks: changed.flatMap(({ name, blankLines: lines }) =>
      lines.length > 0 && !name.startsWith('logs/') ? { name, lines } : [],
    ),
    unplaced: [...snapshot.files].flatMap(([name, content]) =>
      name.startsWith(`${OUTSIDE}/`) && !tasks.has(name) ? { name, content } : [],
    ),
    remarks: [
      ...(savedSettings ? [] : [CONFIG_BROKEN]),
      ...(config === marked ? [] : [NO_COMMENTS]),
      ...withheld.map((name) => `${name} may hold a secret, so it was not backed up. Put it back yourself.`),
      ...parts.flatMap(({ remarks }) => remarks),
      ...(tiers ? [keepsTiers ? TIERS_KEPT : TIERS_RESTORED] : []),
    ],
  };
}
