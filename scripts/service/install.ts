// Has the system keep Daybell running. Each user has one such service of each kind.
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../../rules/errors.ts';
import { quote } from '../../rules/wording.ts';
import { createHome } from '../../state/create-home.ts';
import { homePaths, PRIVATE_FILE, PRIVATE_FOLDER } from '../../state/home.ts';
import { Secrets } from '../../state/secrets.ts';
import { cron } from './cron.ts';
import { launchd } from './launchd.ts';
import type { Plan } from './manager.ts';
import {
  networkSettings,
  PRIVATE_FILE_OPTION,
  privateFileOf,
  splitSettings,
  writePrivateFile,
} from './network.ts';
import { isShortLived, stableNode, stableProgram } from './stable-paths.ts';
import { systemd, userManagerAnswers } from './systemd.ts';

export const MANAGERS = { systemd, launchd, cron };

interface ServiceRequest {
  kind?: keyof typeof MANAGERS;
  home: string;
  /** The path of dist/daybell.cjs, or of a link to it. */
  program: string;
}

function kindOf({ kind }: ServiceRequest) {
  return kind ?? (process.platform === 'darwin' ? 'launchd' : userManagerAnswers() ? 'systemd' : 'cron');
}

function refuseControlCharacters(what: string, text: string): void {
  if (!/[\p{Cc}\u2028\u2029]/u.test(text)) return;
  throw new UsageError(
    `${what} holds a line break or another control character, which a service cannot. Change it.`,
  );
}

function planOf(request: ServiceRequest): Plan {
  const home = resolve(request.home);
  const node = stableNode(process.execPath);
  const program = stableProgram(request.program, process.execPath);
  const settings = networkSettings();
  for (const path of [...node, program, home]) refuseControlCharacters(`The path ${quote(path)}`, path);
  for (const [name, value] of Object.entries(settings)) refuseControlCharacters(name, value);

  const { inline, inFile } = splitSettings(settings);
  if (Object.keys(inFile).length > 0) node.push(PRIVATE_FILE_OPTION + privateFileOf(home));
  return { node, program, home, environment: inline, log: join(homePaths(home).logs, 'service.log') };
}

function upgradeNotes({ node: [node = ''], program }: Plan): string[] {
  return [node, program]
    .filter(isShortLived)
    .map((path) => `An upgrade may remove ${path}. If it does, run \`daybell service install\` again.`);
}

function networkNotes(): string[] {
  const names = Object.keys(networkSettings()).join(', ');
  return names ? [`It takes ${names} from this environment. Install again after a change there.`] : [];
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

/** `text` is the definition, and `path` is its file or "crontab". */
function serviceOf(request: ServiceRequest, plan: Plan) {
  const kind = kindOf(request);
  const manager = MANAGERS[kind];
  const notes = [...manager.notes(plan), ...upgradeNotes(plan), ...networkNotes(), ...secretNotes(plan.home)];
  return { kind, path: manager.path(), text: manager.text(plan), notes };
}

export const printService = async (request: ServiceRequest) => serviceOf(request, planOf(request));

export async function installService(request: ServiceRequest) {
  const plan = planOf(request);
  const service = serviceOf(request, plan);
  const { home, log } = plan;
  createHome(home);
  if (service.kind !== 'systemd') {
    // The log is made here so that it is private, since the daemon prints what it delivers.
    mkdirSync(dirname(log), PRIVATE_FOLDER);
    appendFileSync(log, '', { mode: PRIVATE_FILE });
  }
  writePrivateFile(privateFileOf(home), splitSettings(networkSettings()).inFile);
  await MANAGERS[service.kind].install(service.text);
  return service;
}

export async function uninstallService(request: ServiceRequest) {
  const kind = kindOf(request);
  const { path, uninstall } = MANAGERS[kind];
  const notes = (await uninstall())
    ? []
    : [`Daybell had installed nothing for ${kind}. If you chose another kind, name it with --kind.`];
  return { kind, path: path(), text: '', notes };
}
