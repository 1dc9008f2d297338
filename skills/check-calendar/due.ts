// Tells cheaply whether there is anything to do: a calendar file has changed, or a reminder is due.

import { statSync } from 'node:fs';
import { localDate } from '../../rules/local-time.ts';
import { MINUTE } from '../../rules/time.ts';
import type { Look, SeenEvent } from '../../state/files/calendar-state.ts';
import { homePaths, resolveSource } from '../../state/home.ts';
import { calendarFiles } from '../_kit/calendar/folder.ts';
import type { Context } from '../_kit/skill.ts';

// FNV-1a. It only has to notice a change, and node:crypto would cost every heartbeat its start-up.
export function quickHash(text: string): string {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return (value >>> 0).toString(36);
}

// Every tick looks at this many files. More than that wait for the heartbeat.
const MOST_WATCHED = 100;

export function isWatched(look: Look | null): boolean {
  return Number.parseInt(look?.stamp ?? '', 10) <= MOST_WATCHED;
}

function filesStamp(paths: readonly string[]): string | null {
  try {
    const files = paths.flatMap((path) => calendarFiles(path) ?? [path]);
    const stats = files.map((file) => [file, statSync(file)] as const);
    return `${files.length} ${quickHash(
      stats.map(([file, { size, mtimeMs, ctimeMs }]) => `${file} ${size} ${mtimeMs} ${ctimeMs}`).join('\n'),
    )}`;
  } catch {
    return null;
  }
}

export type Fingerprint = Pick<Look, 'sources' | 'stamp'>;

export function fingerprintOf({
  home,
  settings,
  now,
  zone,
}: Pick<Context, 'home' | 'settings' | 'now' | 'zone'>): Fingerprint {
  const { calendars = [{ file: homePaths(home).calendars }], google, caldav, emails } = settings;
  const paths = calendars.flatMap((source) => ('file' in source ? resolveSource(home, source.file) : []));
  const files = paths.length === calendars.length && !google && !caldav?.length ? filesStamp(paths) : null;
  return {
    sources: quickHash(JSON.stringify([settings.calendars, google, caldav, emails])),
    stamp: files && `${files} ${localDate(now, zone)} ${zone}`,
  };
}

export function isCurrent(look: Look | null, { sources, stamp }: Fingerprint): look is Look {
  return stamp !== null && look?.stamp === stamp && look.sources === sources;
}

/** A reminder is due from `minutes` ahead until the event starts, so that a machine that wakes late still reminds. */
export function dueReminders(look: Look | null, now: number, minutes: number): SeenEvent[] {
  return (look?.events ?? []).filter(
    ({ allDay, reminded, start }) => !allDay && !reminded && start - minutes * MINUTE <= now && now < start,
  );
}
