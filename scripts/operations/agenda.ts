import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { formatDate, localDate } from '../../rules/local-time.ts';
import { parseDateAhead } from '../../rules/typed-dates.ts';
import { daysFrom, eventJson } from '../../skills/_kit/calendar/event.ts';
import { eventLines } from '../../skills/_kit/calendar/wording.ts';
import { readAllEvents } from '../../skills/_kit/owner-sources.ts';
import { isUrl, zone } from '../../state/config/fields.ts';
import { homePaths } from '../../state/home.ts';
import { operation } from './operation.ts';

const input = z.object({
  files: z._default(z.array(z.string()), []),
  day: z.optional(z.string()),
  zone: z.optional(zone),
});

export const agenda = operation(input, async (session, { files, ...asked }) => {
  const { home, settings } = session;
  const now = session.clock();
  const zone = asked.zone ?? (await session.zone(now));
  const day = daysFrom(parseDateAhead(asked.day ?? 'today', localDate(now, zone)), zone);
  const given = files.map((file) => (isUrl(file) ? { url: file } : { name: file, file: resolve(file) }));
  const wanted =
    given.length > 0 ? { ...settings, calendars: given, google: undefined, caldav: undefined } : settings;
  const { events, problems, sources } = await readAllEvents(
    { ...session, now, settings: wanted, dryRun: true },
    day,
  );

  const failures = problems.filter(({ extent }) => extent !== 'part').map(({ text }) => text);
  // An empty list would read as a free day.
  if (events.length === 0 && failures.length > 0) throw new Error(failures.join('\n'));
  const warnings = problems.filter(({ extent }) => extent === 'part').map(({ text }) => text);
  if (sources.length === 0)
    warnings.push(`No .ics file was found in ${files.join(', ') || homePaths(home).calendars}.`);

  const lines = () =>
    events.length > 0 ? eventLines(events, day) : [warnings.length > 0 ? 'No events known.' : 'No events.'];
  return {
    json: events.map(eventJson),
    text: () => [`${formatDate(day.date, 'cccc d LLLL yyyy')} · ${zone}`, ...lines()].join('\n'),
    warnings,
    failures,
  };
});
