import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { formatDate, localDate } from '../../rules/local-time.ts';
import { DAY_HELP, parseDateAhead } from '../../rules/typed-dates.ts';
import { isUrl, zone } from '../../state/config/fields.ts';
import { homePaths } from '../../state/home.ts';
import { daysFrom, eventJson } from '../_kit/calendar/event.ts';
import { eventLines } from '../_kit/calendar/wording.ts';
import { command } from '../_kit/command.ts';
import { option } from '../_kit/inputs.ts';
import { readAllEvents } from '../_kit/owner-sources.ts';
import type { Commanding } from './manifest.ts';

export const agenda = command({
  usage: 'agenda [files...]',
  summary: "show a day's events from the files, or else from your calendars",
  example: 'agenda work.ics --day tomorrow --zone Europe/Berlin',
  input: z.object({
    files: z._default(z.array(z.string()), []),
    day: option('date', `${DAY_HELP} (default: today)`),
    zone: option('zone', 'an IANA zone such as Europe/Berlin (default: the current one)', zone),
  }),
  tool: {
    name: 'get_agenda',
    description: 'One day’s events from the owner’s calendars.',
    omits: ['files'],
    chat: { usage: '/agenda [day]', summary: 'a day’s events', keepsLayout: true },
  },
  async run(context: Commanding, { files, ...asked }) {
    const { home, settings, secrets, now } = context;
    const zone = asked.zone ?? context.zone;
    const day = daysFrom(parseDateAhead(asked.day ?? 'today', localDate(now, zone)), zone);
    const given = files.map((file) => (isUrl(file) ? { url: file } : { name: file, file: resolve(file) }));
    const onlyGiven = given.length > 0 && { calendars: given, google: undefined, caldav: undefined };
    const reader = { home, now, secrets, settings: { ...settings, ...onlyGiven }, dryRun: true };
    const { events, problems, sources } = await readAllEvents(reader, day);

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
  },
});

export default [agenda];
