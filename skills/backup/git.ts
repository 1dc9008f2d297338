// Runs git so that nothing in the owner's own git settings can skip, convert or sign a file.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unescape as decodeLeniently } from 'node:querystring';
import { promisify } from 'node:util';
import { codeOf } from '../../rules/errors.ts';
import { iso, MINUTE } from '../../rules/time.ts';
import { oneLine } from '../../rules/wording.ts';
import { PRIVATE_FOLDER, resolveSource } from '../../state/home.ts';
import { MIB } from '../../state/read-file.ts';
import { basicAuthorization } from '../_kit/http.ts';

export const BRANCH = 'main';
const TIME_LIMIT = 2 * MINUTE;

const SETTINGS = {
  'user.name': 'Daybell',
  'user.email': 'daybell@localhost',
  'commit.gpgSign': 'false',
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.symlinks': 'false',
  'core.fsync': 'committed',
  'gc.autoDetach': 'false',
  'http.followRedirects': 'false',
};

export interface Remote {
  address: string;
  /** The folder at which a relative path starts. */
  base: string;
}

/** A password in the URL is moved to a header, since git passes the URL on as an argument. */
function remoteSettings({ address: remote, base }: Remote): Record<string, string> {
  if (!/^[^/]*:/.test(remote)) return { 'remote.backup.url': resolveSource(base, remote) };
  const url = /^https?:/i.test(remote) ? new URL(remote) : undefined;
  if (!url?.username && !url?.password) return { 'remote.backup.url': remote };
  const authorization = basicAuthorization(decodeLeniently(url.username), decodeLeniently(url.password));
  return {
    'remote.backup.url': url.origin + url.pathname,
    'http.extraHeader': `Authorization: ${authorization}`,
  };
}

export const datedAt = (now: number) => ({ GIT_AUTHOR_DATE: iso(now), GIT_COMMITTER_DATE: iso(now) });

export class Repository {
  readonly path: string;
  readonly #env: NodeJS.ProcessEnv;

  /** `remote` is reached under the name "backup". */
  constructor(path: string, remote?: Remote) {
    this.path = path;
    const settings = Object.entries({ ...SETTINGS, ...(remote && remoteSettings(remote)) });
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(DAYBELL_|GIT_(?!SSH|SSL|ASKPASS))/.test(name),
    );
    const numbered = settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]);
    this.#env = {
      ...Object.fromEntries([...inherited, ...numbered]),
      GIT_CONFIG_COUNT: String(settings.length),
      GIT_DIR: join(path, '.git'),
      GIT_WORK_TREE: path,
      GIT_TERMINAL_PROMPT: '0',
      LC_ALL: 'C',
    };
  }

  get exists(): boolean {
    return existsSync(join(this.path, '.git', 'HEAD'));
  }

  async git(args: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
    const options = {
      cwd: this.path,
      env: { ...this.#env, ...env },
      timeout: TIME_LIMIT,
      maxBuffer: 64 * MIB,
    };
    try {
      return (await promisify(execFile)('git', args, options)).stdout;
    } catch (cause) {
      if (codeOf(cause) === 'ENOENT') throw new Error('git is not installed. Install it.', { cause });
      const { stderr = '', killed } = cause as { stderr?: string; killed?: boolean };
      if (killed) throw new Error(`git ${args[0]} took over 2 minutes.`, { cause });
      const said = stderr.replace(/^hint:.*/gm, '').replace(/(?<!\S)\S+:\/\/\S+/g, 'the remote');
      throw new Error(`git ${args[0]} said: ${oneLine(said).slice(0, 300)}`, { cause });
    }
  }

  async create(): Promise<void> {
    const info = join(this.path, '.git', 'info');
    mkdirSync(info, PRIVATE_FOLDER);
    // This also mends a repository whose creation was cut short.
    await this.git(['init', '--quiet', '--template=', `--initial-branch=${BRANCH}`]);
    writeFileSync(join(info, 'attributes'), '* -text -filter -ident -working-tree-encoding\n');
  }

  /** Newest first, with those that were folded into one for pushing. */
  async commits(): Promise<{ id: string; at: number }[]> {
    const log = await this.git(['log', '--format=%H %ct', `--branches=${BRANCH}*`]);
    const lines = log.matchAll(/^(\w+) (\d+)$/gm);
    return Array.from(lines, ([, id = '', seconds]) => ({ id, at: Number(seconds) * 1000 }));
  }
}
