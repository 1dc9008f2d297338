// Has the system keep Daybell running. Each user has one such service of each kind.
import { appendFileSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { quote } from '../../rules/wording.ts';
import { createHome } from '../../state/create-home.ts';
import { homePaths, PRIVATE_FILE, PRIVATE_FOLDER } from '../../state/home.ts';
import { Secrets } from '../../state/secrets.ts';
import { cron } from './cron.ts';
import { launchd } from './launchd.ts';
import type { Manager, Paths } from './manager.ts';
import { systemd, userManagerAnswers } from './systemd.ts';

const SERVICE_KINDS = ['systemd', 'launchd', 'cron'] as const;
export type ServiceKind = (typeof SERVICE_KINDS)[number];

const MANAGERS: Record<ServiceKind, Manager> = { systemd, launchd, cron };

export interface ServiceRequest {
  kind?: ServiceKind;
  home: string;
  /** The path of dist/daybell.cjs, or of a link to it. */
  program: string;
}

export interface Service {
  kind: ServiceKind;
  /** The definition's file, or "crontab". */
  path: string;
  /** The definition. Empty after uninstalling. */
  text: string;
  notes: string[];
}

function kindOf({ kind }: ServiceRequest): ServiceKind {
  if (kind === undefined)
    return process.platform === 'darwin' ? 'launchd' : userManagerAnswers() ? 'systemd' : 'cron';
  if (z.enum(SERVICE_KINDS).safeParse(kind).success) return kind;
  throw new UsageError(`${quote(kind)} is not a kind of service. Choose from ${SERVICE_KINDS.join(', ')}.`);
}

function pathsOf(request: ServiceRequest): Paths {
  const home = resolve(request.home);
  const paths = {
    node: process.execPath,
    program: realpathSync(request.program),
    home,
    log: join(homePaths(home).logs, 'service.log'),
  };
  const unfit = Object.values(paths).find((path) => /[\p{Cc}\u2028\u2029]/u.test(path));
  if (unfit) {
    throw new UsageError(
      `The path ${quote(unfit)} holds a line break or another control character, which a service cannot. Rename it.`,
    );
  }
  return paths;
}

/** A service does not inherit this shell's environment, and no secret is written into its definition. */
function secretNotes(home: string): string[] {
  const secrets = new Secrets(home);
  const stored = secrets.inFile();
  return [...secrets.inEnvironment()]
    .filter(([name, value]) => stored.get(name) !== value)
    .map(
      ([name]) =>
        `The service will not see ${name} from this environment. Store it with \`daybell secret set ${name}\`.`,
    );
}

export async function printService(request: ServiceRequest): Promise<Service> {
  const paths = pathsOf(request);
  const kind = kindOf(request);
  const { path, text, notes } = MANAGERS[kind];
  return { kind, path: path(), text: text(paths), notes: [...notes(paths), ...secretNotes(paths.home)] };
}

export async function installService(request: ServiceRequest): Promise<Service> {
  const service = await printService(request);
  const { home, log } = pathsOf(request);
  createHome(home);
  if (service.kind !== 'systemd') {
    // Made here so that it is private: the daemon prints what it delivers.
    mkdirSync(dirname(log), PRIVATE_FOLDER);
    appendFileSync(log, '', { mode: PRIVATE_FILE });
  }
  await MANAGERS[service.kind].install(service.text);
  return service;
}

export async function uninstallService(request: ServiceRequest): Promise<Service> {
  const kind = kindOf(request);
  const { path, uninstall } = MANAGERS[kind];
  const notes = (await uninstall())
    ? []
    : [`Daybell had installed nothing for ${kind}. If you chose another kind, name it with --kind.`];
  return { kind, path: path(), text: '', notes };
}
