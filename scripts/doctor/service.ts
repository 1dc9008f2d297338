// Whether the installed service can start, and whether anything is running this home.

import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { messageOf } from '../../rules/errors.ts';
import { LIVENESS_WORDS, type Liveness } from '../runner/liveness.ts';
import { MANAGERS } from '../service/install.ts';
import type { Launch, Manager } from '../service/manager.ts';
import {
  certificateFiles,
  networkSettings,
  PRIVATE_FILE_OPTION,
  readPrivateFile,
} from '../service/network.ts';
import { faultOfNode, isShortLived, stableNode } from '../service/stable-paths.ts';
import type { Result } from './result.ts';

const isSameFolder = (a: string, b: string) =>
  [a, b].every(existsSync) && realpathSync(a) === realpathSync(b);

function privateFilesOf({ node }: Launch): string[] {
  return node.flatMap((word) =>
    word.startsWith(PRIVATE_FILE_OPTION) ? word.slice(PRIVATE_FILE_OPTION.length) : [],
  );
}

/** What keeps it from working. */
function faultsOf(launch: Launch): string[] {
  const { node, program, environment } = launch;
  const needed = [
    ...node.filter(isAbsolute),
    program,
    ...privateFilesOf(launch),
    ...certificateFiles(environment),
  ];
  const gone = needed.filter((path) => !existsSync(path));
  if (gone.length > 0) return gone.map((path) => `needs ${path}, which is not there`);
  const fault = faultOfNode(node);
  return fault ? [`has a Node that ${fault}`] : [];
}

/** What a new installation would do better. Variables are only named, since a value may hold a password. */
function doubtsAbout(launch: Launch): string[] {
  const { node, environment } = launch;
  const held = Object.assign({}, environment, ...privateFilesOf(launch).map(readPrivateFile));
  const lacking = Object.keys(networkSettings()).filter((name) => !(name in held));
  const pinned = node.find(isShortLived);
  const hasBetter = pinned && !stableNode(process.execPath).some(isShortLived);
  return [
    ...(hasBetter ? [`names ${pinned}, which an upgrade may remove`] : []),
    ...(lacking.length > 0 ? [`lacks ${lacking.join(', ')}, which this shell has`] : []),
  ];
}

function checkKind(kind: string, manager: Manager, home: string, liveness: Liveness): Result[] {
  const found = (status: Result['status'], what: string): Result => ({
    check: 'service',
    status,
    detail: `The ${kind} service ${what}. Run \`daybell service install --kind ${kind}\`.`,
  });
  try {
    const launch = manager.read();
    if (!launch) return [];
    const hasHalted = !liveness.willRun && liveness.state !== 'not-started';
    if (!isSameFolder(launch.home, home)) {
      // A second home, run by hand, is no fault.
      const isFault = hasHalted || !existsSync(launch.home);
      return [
        found(isFault ? 'failed' : 'note', `is for another home, ${launch.home}, and not for this one`),
      ];
    }
    const faults = faultsOf(launch);
    if (faults.length > 0) return faults.map((fault) => found('failed', fault));
    if (hasHalted) return [found('failed', 'is installed, but is not running this home')];
    return [
      { check: 'service', status: 'ok', detail: `${kind}, in ${manager.path()}` },
      ...doubtsAbout(launch).map((doubt) => found('note', doubt)),
    ];
  } catch (error) {
    return [found('failed', `cannot be checked: ${messageOf(error)}`)];
  }
}

export function checkService(home: string, liveness: Liveness): Result[] {
  return Object.entries(MANAGERS).flatMap(([kind, manager]) => checkKind(kind, manager, home, liveness));
}

export function checkScheduler({ state, reason }: Liveness): Result {
  const status = state === 'working' ? 'ok' : state === 'failing' ? 'failed' : 'note';
  return { check: 'scheduler', status, detail: `${LIVENESS_WORDS[state]}. ${reason}` };
}
