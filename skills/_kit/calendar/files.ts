// Calendars on disk: one file, or every .ics file under a folder.
import { join, relative } from 'node:path';
import { messageOf } from '../../../rules/errors.ts';
import { readBytes } from '../../../state/read-file.ts';
import { partProblems, shortPath } from '../sources.ts';
import { calendarFiles } from './folder.ts';
import { readIcs } from './ics.ts';
import { type CalendarRequest, LARGEST_CALENDAR, type SourceDay } from './request.ts';

function unreadable(source: string, path: string, error: unknown): SourceDay {
  const reason = messageOf(error).replace(`${path} `, 'it ').replace(/\.$/, '');
  return { source, events: [], problems: [{ source, text: `${source}: ${reason}.`, extent: 'whole' }] };
}

function readFile(source: string, path: string, request: CalendarRequest): SourceDay {
  try {
    if (/\.zip$/i.test(path)) throw new Error('it is an archive. Unzip it, and remove the .zip');
    const bytes = readBytes(path, LARGEST_CALENDAR);
    if (!bytes) throw new Error('there is no such file or folder. Check the path');
    const { events, faults } = readIcs(bytes, request.day, request);
    return { source, events, problems: partProblems(source, faults) };
  } catch (error) {
    return unreadable(source, path, error);
  }
}

/** One result for each file. */
export function readPath(path: string, name: string | undefined, request: CalendarRequest): SourceDay[] {
  const source = name ?? shortPath(request.home, path);
  try {
    return (calendarFiles(path) ?? [path]).map((file) =>
      readFile(file === path ? source : join(source, relative(path, file)), file, request),
    );
  } catch (error) {
    return [unreadable(source, path, error)];
  }
}
