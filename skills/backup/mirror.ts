// Brings the repository's work tree up to date with the home, leaving the secrets out.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../../rules/errors.ts';
import { hideInText, withoutScheme } from '../../state/config/hidden-urls.ts';
import { homePaths, PRIVATE_FILE, PRIVATE_FOLDER } from '../../state/home.ts';
import { decode, MIB, readBytes } from '../../state/read-file.ts';
import type { Context } from '../_kit/skill.ts';
import { type Covered, coveredFiles, coveredState, coveredTasks, filesUnder, stateName } from './coverage.ts';

const LARGEST_FILE = 64 * MIB;
// A shorter secret could be an ordinary word in a note.
const SHORTEST_SOUGHT = 10;

type Source = Pick<Context, 'home' | 'settings' | 'secrets' | 'dryRun'>;

export interface Mirrored {
  changed: string[];
  /** Why some files could not be read. Their last copies stay. */
  faults: string[];
}

/** The owner may have pasted a secret into a note or a task. Other bytes stay exactly as they are. */
function withoutSecrets(bytes: Buffer, secrets: readonly string[]): Buffer {
  const found = secrets
    .filter((secret) => bytes.includes(secret))
    .map((secret) => Buffer.from(secret).toString('latin1'));
  if (found.length === 0) return bytes;
  return Buffer.from(
    found.reduce((text, secret) => text.replaceAll(secret, '[secret]'), bytes.toString('latin1')),
    'latin1',
  );
}

async function contentOf(
  { path }: Covered,
  { home, settings }: Source,
  secrets: readonly string[],
): Promise<Buffer | undefined> {
  const bytes = readBytes(path, LARGEST_FILE);
  if (!bytes) return undefined;
  return withoutSecrets(
    path === homePaths(home).config ? Buffer.from(await hideInText(decode(bytes), settings)) : bytes,
    secrets,
  );
}

export async function mirror(tree: string, source: Source): Promise<Mirrored> {
  const { home, settings, dryRun } = source;
  const secrets = source.secrets
    .values()
    .flatMap((secret) => [secret, withoutScheme(secret)])
    .filter((secret) => secret.length >= SHORTEST_SOUGHT);
  const state = coveredState(home).map((file) => ({
    name: stateName(file),
    path: join(home, stateName(file)),
  }));
  // A list or a whole folder that is missing is more likely unmounted than deleted.
  const kept = new Set(coveredTasks(home, settings).map(({ name }) => name));
  const isFolderMissing = (name: string) =>
    /^(memory|calendars|skills)\//.test(name) && !existsSync(join(home, name.split('/')[0] ?? ''));

  const result: Mirrored = { changed: [], faults: [] };
  for (const file of [...state, ...coveredFiles(home, settings)]) {
    try {
      const content = await contentOf(file, source, secrets);
      if (!content) continue;
      kept.add(file.name);
      const copy = join(tree, file.name);
      if (readBytes(copy)?.equals(content)) continue;
      result.changed.push(file.name);
      if (dryRun) continue;
      mkdirSync(dirname(copy), PRIVATE_FOLDER);
      writeFileSync(copy, content, { mode: PRIVATE_FILE });
    } catch (error) {
      // A copy that was cut short by a full disk must not be committed.
      if ((error as NodeJS.ErrnoException).syscall === 'write') throw error;
      kept.add(file.name);
      result.faults.push(messageOf(error));
    }
  }
  for (const name of filesUnder(tree).filter((name) => !kept.has(name) && !isFolderMissing(name))) {
    result.changed.push(name);
    if (!dryRun) rmSync(join(tree, name));
  }
  return result;
}
