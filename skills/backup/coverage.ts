// What a backup holds. State comes from the contract's list, so a new file cannot be forgotten.

import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Settings } from '../../state/config/settings.ts';
import { inboxMonths } from '../../state/files/inbox.ts';
import { filesUnder, isInside, type Listing, listThroughLinks } from '../../state/folders.ts';
import { homePaths, resolveSource } from '../../state/home.ts';
import { TIERS_FILE, tiersPath } from '../../state/household/document.ts';
import { listFolder, readBytes } from '../../state/read-file.ts';
import type { StateFile } from '../../state/state-file.ts';
import { calendarFiles } from '../_kit/calendar/folder.ts';
import type { Context } from '../_kit/skill.ts';
import { taskLists } from '../_kit/tasks/lists.ts';

interface Covered {
  /** Its path in the repository. */
  name: string;
  path: string;
}

export const OUTSIDE = 'outside-tasks';
/** A state file of one of the owner's skills, whose schema only that skill knows. */
export const OWN_STATE = /^state\/skills\/[^/]+\/.+\.json$/;

export const stateName = ({ name, path }: StateFile) => `state/${path ?? name}`;
export const inHome = (home: string, name: string): Covered => ({ name, path: join(home, name) });

export function coveredState({ home, readable }: Pick<Context, 'home' | 'readable'>): StateFile[] {
  return [...readable, ...inboxMonths(home)].filter(({ backup }) => backup !== 'never');
}

export function coveredTasks(home: string, { tasks }: Pick<Settings, 'tasks'>): Covered[] {
  return taskLists(home, tasks).map(({ path }, index) => ({
    name: isInside(home, path) ? relative(home, path) : `${OUTSIDE}/${index + 1}-${basename(path)}`,
    path,
  }));
}

export function lastGoodOf(home: string, name: string): string {
  return join(homePaths(home).lastGood, relative('state', name));
}

function isWhole(path: string): boolean {
  try {
    JSON.parse(String(readBytes(path)));
    return true;
  } catch {
    return false;
  }
}

/** A damaged file gives way to its last good copy. */
function ownState(home: string): Covered[] {
  return filesUnder(join(home, 'state/skills'), 'state/skills/')
    .filter((name) => OWN_STATE.test(name))
    .map((name) => ({ name, path: isWhole(join(home, name)) ? join(home, name) : lastGoodOf(home, name) }));
}

/** The file in the repository that names the files which were left out for their secrets. */
export const WITHHELD = 'withheld-files.txt';

/** Programs keep their credentials in hidden files, or in files that are named for them. */
function mayHoldSecrets(name: string): boolean {
  const [, , ...inSkill] = name.split('/');
  if (name.includes('/.')) return !/\/\.(gitignore|gitkeep|editorconfig|DS_Store)$/.test(name);
  if (/\.([cm]?[jt]s|py|sh|md)$/.test(name)) return false;
  return /credential|secret|token|passw|cookie|service.?account|(?<![a-z])(o?auth|env|(api)?keys?|pem|p12|pfx|id_\w+)(?![a-z])/i.test(
    inSkill.join('/') || basename(name),
  );
}

interface Coverage extends Omit<Listing, 'files'> {
  files: Covered[];
  withheld: string[];
}

/** Everything but config.yaml and the contract's state files. A file that is listed may be missing. */
export function coveredFiles(home: string, settings: Settings): Coverage {
  const [memory, skills] = [listThroughLinks(home, 'memory'), listThroughLinks(home, 'skills')];
  const listings = [memory, skills, listThroughLinks(home, 'calendars')];
  const paths = homePaths(home);
  const sources = [...(settings.calendars ?? []), ...(settings.travel.itinerary ?? [])];
  const calendars = [
    paths.calendars,
    ...sources.flatMap((source) => ('file' in source ? resolveSource(home, source.file) : [])),
  ]
    .filter((path) => isInside(home, path) && existsSync(path))
    .flatMap((path) => calendarFiles(path) ?? path)
    .filter((path) => ![paths.backup, paths.replaced, paths.copies].some((own) => isInside(own, path)))
    .map((path) => relative(home, path));
  const { withheld = [], harmless = [] } = Object.groupBy(skills.files, (name) =>
    mayHoldSecrets(name) ? 'withheld' : 'harmless',
  );
  const logs = listFolder(paths.logs).flatMap((file) => (file.startsWith('activity-') ? `logs/${file}` : []));
  const all = [
    ...[...memory.files, ...harmless, ...calendars, ...logs].map((name) => inHome(home, name)),
    ...coveredTasks(home, settings),
    ...ownState(home),
    { name: TIERS_FILE, path: tiersPath({ home, settings }) },
  ];
  const allowed = all.filter(({ path }) => path !== paths.secrets && path !== paths.config);
  return {
    files: [...new Map(allowed.map((file) => [file.name, file])).values()],
    withheld,
    unreachable: listings.flatMap(({ unreachable }) => unreachable),
    linkedFolders: listings.flatMap(({ linkedFolders }) => linkedFolders),
  };
}
