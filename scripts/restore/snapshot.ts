// One backup's files, read from the home's repository or from a remote.
import { mkdirSync, mkdtempDisposableSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, UsageError } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { BRANCH, type Remote, Repository } from '../../skills/backup/git.ts';
import { filesUnder } from '../../state/folders.ts';
import { PRIVATE_FOLDER } from '../../state/home.ts';

export interface Snapshot {
  id: string;
  at: number;
  files: Map<string, Buffer>;
}

export const scratchFolder = () => mkdtempDisposableSync(join(tmpdir(), 'daybell-restore-'));

/** A repository at `path` with all the backups of `remote`. */
export async function fetchInto(path: string, remote: Remote): Promise<Repository> {
  const repository = new Repository(path, remote);
  await repository.create();
  await repository
    .git(['fetch', '--quiet', '--update-head-ok', 'backup', `${BRANCH}:${BRANCH}`])
    .catch((cause) => {
      throw new Error(`The remote’s backups could not be fetched: ${messageOf(cause)}`, { cause });
    });
  await repository.git(['reset', '--quiet', '--hard']);
  return repository;
}

/** The last backup before the instant `before`. */
export async function readSnapshot(
  repository: Repository,
  before = Infinity,
  zone = 'UTC',
): Promise<Snapshot> {
  const commits = repository.exists ? await repository.commits() : [];
  const oldest = commits.at(-1);
  if (!oldest) throw new UsageError('This home has no backup. To take one from a remote, give --from.');
  const commit = commits.find(({ at }) => at < before);
  if (!commit)
    throw new UsageError(`There is no backup that old. The first is from ${formatMoment(oldest.at, zone)}.`);

  using scratch = scratchFolder();
  const [tree, index] = [join(scratch.path, 'tree'), join(scratch.path, 'index')];
  mkdirSync(tree, PRIVATE_FOLDER);
  await repository.git(['read-tree', '--reset', '-u', commit.id], {
    GIT_WORK_TREE: tree,
    GIT_INDEX_FILE: index,
  });
  const files = new Map(filesUnder(tree).map((name) => [name, readFileSync(join(tree, name))]));
  return { ...commit, files };
}
