// What a restore would change. Everything is read and checked here, before anything is written.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { coveredFiles, coveredTasks, OUTSIDE, OWN_STATE, stateName } from '../../skills/backup/coverage.ts';
import { hiddenLines, revealInText } from '../../state/config/hidden-urls.ts';
import { readText } from '../../state/config/load.ts';
import { parseConfig } from '../../state/config/parse.ts';
import type { Settings } from '../../state/config/settings.ts';
import { inboxOf } from '../../state/files/inbox.ts';
import { STATE_FILES } from '../../state/files/index.ts';
import { outbox, plainMessage } from '../../state/files/outbox.ts';
import { homePaths } from '../../state/home.ts';
import { TIERS_FILE, tiersPath } from '../../state/household/document.ts';
import { decode, readBytes } from '../../state/read-file.ts';
import { deserialise, type StateFile } from '../../state/state-file.ts';
import { schemaFor } from '../session.ts';
import type { Snapshot } from './snapshot.ts';
import { hasUsableTiers, TIERS_KEPT, TIERS_RESTORED } from './tiers.ts';

export interface Plan {
  /** null removes a file that the backup does not have. */
  files: { name: string; path: string; content: Buffer | null }[];
  state: { file: StateFile; saved: unknown }[];
  /** The lines of config.yaml that lack their secret. */
  hiddenLines: number[];
  /** What the owner should know once it is done. */
  remarks: string[];
}

// A backup from a remote is not trusted to name these.
const NEVER_WRITTEN = new RegExp(`^(secrets\\.env$|(state|backup|replaced|cache|${OUTSIDE})/)`, 'i');

function savedState({ files }: Snapshot): Plan['state'] {
  const months = [...files.keys()].flatMap(
    (name) => /^state\/inbox\/(\d{4}-\d\d)\.json$/.exec(name)?.[1] ?? [],
  );
  const read = <Value>(file: StateFile<string, Value>) => {
    const bytes = files.get(stateName(file));
    const saved = bytes ? deserialise(file, bytes) : file.empty;
    if (saved === undefined)
      throw new Error(`${stateName(file)} is damaged in that backup. Choose an earlier one with --at.`);
    return { file, saved };
  };
  // What was still queued must be neither lost nor sent again, so it goes straight to the inbox.
  const waiting = read(outbox).saved.queued.map((message) => ({
    file: inboxOf(message.created_at.slice(0, 7)),
    saved: { messages: [plainMessage(message)] },
  }));
  return [
    ...[...STATE_FILES.filter(({ backup }) => backup !== 'never'), ...months.map(inboxOf)].map((file) =>
      read(file),
    ),
    ...waiting,
  ];
}

function settingsIn(config: string, { files }: Snapshot): Settings {
  // The configuration may set a time for one of the owner's skills.
  const ownNames = new Set(
    [...files.keys()].flatMap((name) => /^(?:state\/)?skills\/([^/]+)\//.exec(name)?.[1] ?? []),
  );
  try {
    return parseConfig('config.yaml', config, schemaFor(undefined, [...ownNames])).settings;
  } catch {
    // It was broken when it was saved. It comes back as it was, and says so itself.
    return parseConfig('config.yaml', '', schemaFor()).settings;
  }
}

export async function planRestore(home: string, snapshot: Snapshot): Promise<Plan> {
  const present = readText(homePaths(home).config);
  const config = await revealInText(decode(snapshot.files.get('config.yaml') ?? new Uint8Array()), present);
  const settings = settingsIn(config, snapshot);
  const tasks = new Map(coveredTasks(home, settings).map(({ name, path }) => [name, path]));

  const inContract = new Set(STATE_FILES.map(stateName));
  const pathOf = (name: string) => {
    if (name === TIERS_FILE) return tiersPath({ home, settings });
    if (name.startsWith(`${OUTSIDE}/`)) return tasks.get(name);
    const isOwnState = OWN_STATE.test(name) && !inContract.has(name);
    return isOwnState || !NEVER_WRITTEN.test(name) ? join(home, name) : undefined;
  };

  const saved = [...snapshot.files].flatMap(([name, bytes]) => {
    const path = pathOf(name);
    // The activity log only grows, so a month that is here is at least as whole as its copy.
    if (!path || (name.startsWith('logs/') && (readBytes(path)?.length ?? 0) >= bytes.length)) return [];
    return {
      name,
      path: existsSync(path) ? realpathSync(path) : path,
      content: name === 'config.yaml' ? Buffer.from(config) : bytes,
    };
  });
  const newer = coveredFiles(home, settings).filter(
    ({ name }) => name.startsWith('memory/') && !snapshot.files.has(name),
  );
  const changed = saved.filter(({ path, content }) => !readBytes(path)?.equals(content));
  const tiers = changed.find(({ name }) => name === TIERS_FILE);
  const keepsTiers = tiers && (await hasUsableTiers({ home, settings }));
  return {
    files: [
      ...changed.filter((file) => !(keepsTiers && file === tiers)),
      ...newer.map((file) => ({ ...file, content: null })),
    ],
    state: savedState(snapshot),
    hiddenLines: hiddenLines(config),
    remarks: tiers ? [keepsTiers ? TIERS_KEPT : TIERS_RESTORED] : [],
  };
}
