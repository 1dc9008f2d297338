import { BRANCH, datedAt, type Repository } from './git.ts';

const MAIN = `refs/heads/${BRANCH}`;

/**
 * An earlier commit may hold a secret that was not yet known as one. So those that the remote lacks go as a
 * single commit of the files as they are now, and stay here on a branch that a restore can still read.
 * `isFresh` says that the last commit was made in this run, with the secrets that are known now.
 */
export async function push(repository: Repository, isFresh: boolean, now: number): Promise<void> {
  const git = async (...args: string[]) => (await repository.git(args)).trim();
  const [pushed] = (await git('ls-remote', 'backup', MAIN)).match(/^\w+/) ?? [];
  const commits = (await git('rev-list', MAIN)).split('\n');
  // At -1, the remote holds another home's backups, and will refuse these.
  const unpushed = pushed ? commits.indexOf(pushed) : commits.length;
  if (unpushed > Number(isFresh)) {
    const subject = await git('log', '-1', '--format=%s', MAIN);
    const args = ['commit-tree', await git('write-tree'), '-m', subject, ...(pushed ? ['-p', pushed] : [])];
    const folded = (await repository.git(args, datedAt(now))).trim();
    await git('update-ref', `${MAIN}-unpushed-${commits[0]}`, MAIN);
    await git('update-ref', MAIN, folded);
  }
  await git('push', '--quiet', '--no-follow-tags', 'backup', `${MAIN}:${MAIN}`);
}
