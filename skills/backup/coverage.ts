// What a backup holds. State comes from the contract's list, so a new file cannot be forgotten.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Settings } from '../../state/config/settings.ts';
import { inboxMonths } from '../../state/files/inbox.ts';
import { STATE_FILES } from '../../state/files/index.ts';
import { homePaths, resolveSource } from '../../state/home.ts';
import { TIERS_FILE, tiersPath } from '../../state/household/document.ts';
import { listFolder, readBytes } from '../../state/read-file.ts';
import type { StateFile } from '../../state/state-file.ts';
import { calendarFiles } from '../_kit/calendar/folder.ts';
import { taskLists } from '../_kit/tasks/lists.ts';

export interface Covered {
  /** Its path in the repository. */
  name: string;
  path: string;
}

export const OUTSIDE = 'outside-tasks';
/** A state file of one of the owner's skills, whose schema only that skill knows. */
export const OWN_STATE = /^state\/skills\/[^/]+\/.+\.json$/;

/** Without links, repositories, installed packages, locks or files being staged. Paths are relative to `folder`. */
export function filesUnder(folder: string, prefix = ''): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === '.git' || entry.name === 'node_modules') return [];
    if (entry.isFile()) return prefix + entry.name;
    return entry.isDirectory() && !/\.(lock|tx)$/.test(entry.name)
      ? filesUnder(join(folder, entry.name), `${prefix}${entry.name}/`)
      : [];
  });
}

export function stateName({ name, path }: StateFile): string {
  return `state/${path ?? name}`;
}

export function coveredState(home: string): StateFile[] {
  return [...STATE_FILES, ...inboxMonths(home)].filter(({ backup }) => backup !== 'never');
}

/** It changes with every run, so it goes into a commit but never causes one. */
export function isBookkeeping(name: string): boolean {
  return (
    name.startsWith('logs/') ||
    STATE_FILES.some((file) => file.backup === 'bookkeeping' && stateName(file) === name)
  );
}

function isInside(home: string, path: string): boolean {
  return !relative(home, path).startsWith('../');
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

/** The owner's skills, without any file of secrets, and their state. A damaged file gives way to its last good copy. */
function ownSkillFiles(home: string): Covered[] {
  const under = (folder: string) =>
    filesUnder(join(home, folder), `${folder}/`).map((name) => ({ name, path: join(home, name) }));
  const state = under('state/skills')
    .filter(({ name }) => OWN_STATE.test(name) && !STATE_FILES.some((file) => stateName(file) === name))
    .map(({ name, path }) => ({ name, path: isWhole(path) ? path : lastGoodOf(home, name) }));
  return [...under('skills').filter(({ name }) => !/\.env(\.[^/]*)?$|\/\.npmrc$/.test(name)), ...state];
}

/** Everything but the contract's state files. A file that is listed may be missing. */
export function coveredFiles(home: string, settings: Settings): Covered[] {
  const paths = homePaths(home);
  const sources = [...(settings.calendars ?? []), ...(settings.travel.itinerary ?? [])];
  const calendars = [
    paths.calendars,
    ...sources.flatMap((source) => ('file' in source ? resolveSource(home, source.file) : [])),
  ]
    .filter((path) => isInside(home, path) && existsSync(path))
    .flatMap((path) => calendarFiles(path) ?? path)
    .filter((path) => ![paths.backup, paths.replaced, paths.copies].some((own) => isInside(own, path)));
  const inHome = [
    paths.config,
    ...filesUnder(paths.memory).map((file) => join(paths.memory, file)),
    ...calendars,
    ...listFolder(paths.logs).flatMap((file) => (file.startsWith('activity-') ? join(paths.logs, file) : [])),
  ];
  const all = [
    ...inHome.map((path) => ({ name: relative(home, path), path })),
    ...coveredTasks(home, settings),
    ...ownSkillFiles(home),
    { name: TIERS_FILE, path: tiersPath({ home, settings }) },
  ];
  return [
    ...new Map(all.filter(({ path }) => path !== paths.secrets).map((file) => [file.name, file])).values(),
  ];
}
