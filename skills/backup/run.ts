import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { messageOf } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import { withSecrets } from '../../state/config/hidden-urls.ts';
import { configTextIfAny } from '../../state/config/text.ts';
import { configState } from '../../state/files/config-state.ts';
import { homePaths } from '../../state/home.ts';
import { acquire } from '../../state/lock.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { configCopy } from './config-copy.ts';
import { coveredState, stateName } from './coverage.ts';
import { BRANCH, datedAt, type Remote, Repository } from './git.ts';
import type { backup } from './manifest.ts';
import { type Mirrored, mirror } from './mirror.ts';
import { push } from './push.ts';
import { backupState } from './state.ts';

type Backing = Context<typeof backup>;

// A git that was killed leaves these. Only this skill runs git here, and it holds the lock.
const GIT_LOCKS = ['index.lock', 'HEAD.lock', 'config.lock', `refs/heads/${BRANCH}.lock`];

const CONFIG_BROKEN = 'config.yaml has a mistake, so its last good settings were backed up in its place.';

async function savedConfig({ home, configText, settings, secrets, state }: Backing): Promise<string> {
  if (configText !== undefined) return configCopy(configText, settings, secrets);
  // Nothing can tell what is secret in a file that is not understood, so the settings in use go in its place.
  const { data } = withSecrets((await state.read(configState)).last_good ?? '{}', configTextIfAny(home));
  const lastGood = configCopy(stringify(data, { schema: 'failsafe', lineWidth: 0 }), settings, secrets);
  return `# config.yaml had a mistake when this backup was made. These are its last good settings.\n${lastGood}`;
}

function explainRemote(cause: unknown): never {
  const remedy = /\[rejected\]/.test(messageOf(cause))
    ? 'It holds backups that this home lacks. If Daybell also runs on another machine, stop one of the two. Then take them with `daybell restore --from`, or name an empty remote.'
    : 'Check backup.remote, and that git can reach it without asking for a password.';
  throw new Error(`The backup could not be pushed: ${messageOf(cause)} ${remedy}`, { cause });
}

/** The record of runs changes all the time, so it goes into a commit but never causes one. */
function withoutBookkeeping(names: readonly string[], { readable }: Backing): string[] {
  const bookkeeping = readable.filter(({ backup }) => backup === 'bookkeeping').map(stateName);
  return names.filter((name) => name && !name.startsWith('logs/') && !bookkeeping.includes(name));
}

async function commitAndPush(tree: string, remote: Remote | undefined, context: Backing): Promise<Mirrored> {
  const { state, now, zone } = context;
  const repository = new Repository(tree, remote);
  await using _lock = { [Symbol.asyncDispose]: await acquire(tree) };
  for (const lock of GIT_LOCKS) rmSync(join(tree, '.git', lock), { force: true });
  await repository.create();
  context.secrets.remember();
  const { faults } = mirror(tree, await savedConfig(context), context);
  await repository.git(['add', '--all', '--force']);
  // Git is asked what has changed, in case an earlier run copied files and did not commit them.
  const staged = await repository.git(['diff', '--cached', '--name-only', '--no-renames', '-z']);
  const changed = withoutBookkeeping(staged.split('\0'), context);
  if (changed.length > 0) {
    const subject = `Back up ${count(changed.length, 'file')} on ${formatMoment(now, zone)}`;
    await repository.git(['commit', '--quiet', '--message', subject], datedAt(now));
    await state.update(backupState, (known) => ({ ...known, committed_at: iso(now) }));
  }
  if (remote) {
    await push(repository, changed.length > 0, now).catch(explainRemote);
    await state.update(backupState, (known) => ({ ...known, pushed_at: iso(now) }));
  }
  return { changed, faults };
}

async function rehearse(tree: string, remote: Remote | undefined, context: Backing): Promise<Mirrored> {
  const { changed, faults } = mirror(tree, await savedConfig(context), context);
  await new Repository(tmpdir(), remote)
    .git(remote ? ['ls-remote', 'backup'] : ['version'])
    .catch(explainRemote);
  return { changed: withoutBookkeeping(changed, context), faults };
}

export async function run(context: Backing): Promise<SkillResult> {
  const { home, options, secrets, state, dryRun } = context;
  if (!options)
    return { summary: 'Backups are off. Add `backup:` to config.yaml.', data: { configured: false } };
  const address = secrets.get('DAYBELL_BACKUP_REMOTE') ?? options.remote;
  const remote = address ? { address, base: home } : undefined;
  // A damaged file is repaired before it is saved. One that cannot be read at all is named by the mirror.
  for (const file of coveredState(context)) await state.verify(file).catch(() => {});

  const { changed, faults } = await (dryRun ? rehearse : commitAndPush)(
    homePaths(home).backup,
    remote,
    context,
  );
  if (faults.length > 0)
    throw new Error(`The backup left out ${count(faults.length, 'file')}: ${faults.slice(0, 3).join(' ')}`);
  const done =
    changed.length > 0
      ? `${count(changed.length, 'changed file')} ${dryRun ? 'to commit' : 'committed'}`
      : 'Nothing has changed';
  return {
    summary: `${done}${remote ? `, and the remote ${dryRun ? 'answers' : 'is up to date'}` : ''}.`,
    data: {
      configured: true,
      changed,
      committed: !dryRun && changed.length > 0,
      pushed: !dryRun && !!remote,
    },
    warnings: context.configText === undefined ? [CONFIG_BROKEN] : [],
  };
}
