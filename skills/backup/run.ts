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
import { coveredState, isBookkeeping } from './coverage.ts';
import { BRANCH, Repository } from './git.ts';
import type { backup } from './manifest.ts';
import { type Mirrored, mirror } from './mirror.ts';
import { push } from './push.ts';
import { backupState } from './state.ts';

type Backing = Context<typeof backup>;

// What a git that was killed leaves. Only this skill runs git here, and it holds the lock.
const GIT_LOCKS = ['index.lock', 'HEAD.lock', 'config.lock', `refs/heads/${BRANCH}.lock`];

const CONFIG_BROKEN = 'config.yaml has a mistake, so its last good settings were backed up in its place.';

async function savedConfig({ home, configText, settings, secrets, state }: Backing): Promise<string> {
  if (configText !== undefined) return configCopy(configText, settings, secrets);
  // Nothing can tell what is secret in a file that is not understood, so the settings in use go in its place.
  const { data } = withSecrets((await state.read(configState)).last_good ?? '{}', configTextIfAny(home));
  const lastGood = configCopy(stringify(data, { schema: 'failsafe', lineWidth: 0 }), settings, secrets);
  return `# config.yaml had a mistake when this backup was made. These are its last good settings.\n${lastGood}`;
}

async function commitChanges(repository: Repository, context: Backing): Promise<Mirrored> {
  const { state, now, zone } = context;
  for (const lock of GIT_LOCKS) rmSync(join(repository.path, '.git', lock), { force: true });
  await repository.create();
  context.secrets.remember();
  const { faults } = mirror(repository.path, await savedConfig(context), context);
  await repository.git(['add', '--all', '--force']);
  // Asked of git, not of the mirror, in case an earlier run copied and did not commit.
  const staged = await repository.git(['diff', '--cached', '--name-only', '--no-renames', '-z']);
  const changed = staged.split('\0').filter((name) => name && !isBookkeeping(name, context.readable));
  if (changed.length > 0) {
    await repository.commit(`Back up ${count(changed.length, 'file')} on ${formatMoment(now, zone)}`, now);
    await state.update(backupState, (known) => ({ ...known, committed_at: iso(now) }));
  }
  return { changed, faults };
}

async function reachRemote(action: Promise<unknown>): Promise<void> {
  await action.catch((cause) => {
    const remedy = /\[rejected\]/.test(messageOf(cause))
      ? 'It holds backups that this home lacks. If Daybell also runs on another machine, stop one of the two. Then take them with `daybell restore --from`, or name an empty remote.'
      : 'Check backup.remote, and that git can reach it without asking for a password.';
    throw new Error(`The backup could not be pushed: ${messageOf(cause)} ${remedy}`, { cause });
  });
}

export async function run(context: Backing): Promise<SkillResult> {
  const { home, options, secrets, state, now, dryRun } = context;
  if (!options)
    return { summary: 'Backups are off. Add `backup:` to config.yaml.', data: { configured: false } };
  const address = secrets.get('DAYBELL_BACKUP_REMOTE') ?? options.remote;
  const remote = address ? { address, base: home } : undefined;
  const repository = new Repository(homePaths(home).backup, remote);
  // So that a damaged file is repaired, not saved. One that cannot be read at all is named by the mirror.
  for (const file of coveredState(context)) await state.verify(file).catch(() => {});

  let result: Mirrored;
  if (dryRun) {
    const { changed, faults } = mirror(repository.path, await savedConfig(context), context);
    result = { changed: changed.filter((name) => !isBookkeeping(name, context.readable)), faults };
    await reachRemote(new Repository(tmpdir(), remote).git(remote ? ['ls-remote', 'backup'] : ['version']));
  } else {
    const release = await acquire(repository.path);
    try {
      result = await commitChanges(repository, context);
      if (remote) await reachRemote(push(repository, result.changed.length > 0, now));
    } finally {
      await release();
    }
    if (remote) await state.update(backupState, (known) => ({ ...known, pushed_at: iso(now) }));
  }

  const { changed, faults } = result;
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
