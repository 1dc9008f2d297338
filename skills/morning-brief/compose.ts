// Gathers what a brief says. It changes nothing, so the scheduled brief and a preview share it.

import { LATE_AFTER } from '../../rules/due.ts';
import type { Itinerary } from '../../rules/whereabouts.ts';
import { type PendingItem, UNDATED_SECTION } from '../../state/files/brief-pending.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { homePaths } from '../../state/home.ts';
import { itineraryOf } from '../../state/itinerary.ts';
import { awaitingLines } from '../_kit/awaiting.ts';
import { type Days, eventJson } from '../_kit/calendar/event.ts';
import { readAllTasks, readOwnerDay } from '../_kit/owner-sources.ts';
import type { Context } from '../_kit/skill.ts';
import { type Reader, type SourceProblem, serviceProblem } from '../_kit/sources.ts';
import { byUrgency, type Task } from '../_kit/tasks/lists.ts';
import type { morningBrief } from './manifest.ts';
import { readNight } from './night.ts';
import { chooseQueued } from './queued.ts';
import { readSections } from './sections.ts';
import { readWeather } from './weather.ts';
import { type Brief, briefText } from './wording.ts';

type Sources = Reader & Pick<Context<typeof morningBrief>, 'state' | 'steps' | 'scheduled' | 'builtIn'>;

/** The parts that belong to no skill. Each starts with a colon, so that it cannot clash with a skill's name. */
export const PARTS = {
  agenda: ':agenda',
  tasks: ':tasks',
  faults: ':faults in detail',
  awaiting: ':awaiting',
};

/** Whether the reader may see one of PARTS, or what the skill of that name found. */
export type Shows = (part: string) => boolean;

/** A failed forecast is only named, and never delays the brief. */
async function weatherFor(context: Sources, itinerary: Itinerary, day: Days) {
  const { weather } = context.settings;
  try {
    return { forecast: weather && (await readWeather(weather, itinerary, context.now, day)), problems: [] };
  } catch (error) {
    return { problems: [serviceProblem('Weather', error, context)] };
  }
}

const partOf = ({ id, section }: PendingItem) =>
  section === UNDATED_SECTION ? PARTS.tasks : (id.split(':')[0] ?? '');

/** Other readers are told only what failed, because a fault's own words name paths and quote private text. */
function withoutDetail(source: string, problems: readonly SourceProblem[]): SourceProblem[] {
  return problems.length > 0 ? [{ source, text: `${source}, in whole or in part.`, extent: 'whole' }] : [];
}

/** `unread` are the faults of calendars and task lists. */
export async function composeBrief(
  context: Sources,
  day: Days,
  shows: Shows = () => true,
): Promise<{ brief: Brief; unread: SourceProblem[] }> {
  const { home, now, settings, scheduled, state } = context;
  const itinerary = itineraryOf(settings, await state.read(taskTz));
  const [agenda, { tasks, problems }, weather] = await Promise.all([
    shows(PARTS.agenda) ? readOwnerDay(context, day) : undefined,
    shows(PARTS.tasks) ? readAllTasks(context, day.zone) : { tasks: [], problems: [] },
    weatherFor(context, itinerary, day),
  ]);
  const allListsRead = problems.every(({ extent }) => extent === 'part');
  const night = await readNight(context, (item) => shows(partOf(item)));
  const sections = await readSections(context, day.date, shows);

  // An account that fails does so for its calendars and its tasks alike, and is named once.
  const ofCalendars = agenda?.problems ?? [];
  const unread = [
    ...ofCalendars,
    ...problems.filter(
      ({ source, service }) => !service || !ofCalendars.some((other) => other.source === source),
    ),
  ];
  const open = tasks.filter(({ done }) => !done).sort(byUrgency);
  const brief: Brief = {
    day,
    isAway: day.zone !== itinerary.home,
    weather: weather.forecast,
    lateSince: scheduled && now - scheduled.dueAt > LATE_AFTER ? scheduled.dueAt : undefined,
    missed: scheduled?.missed,
    agenda,
    calendarFolder: shows(PARTS.faults) ? homePaths(home).calendars : undefined,
    overdue: open.filter(({ due }) => due && due < day.date),
    dueToday: open.filter(({ due }) => due === day.date),
    sections,
    // The heartbeat tells of a file that cannot be read.
    awaiting: shows(PARTS.awaiting) ? await awaitingLines(state, context).catch(() => []) : [],
    queued: chooseQueued(night.items, tasks, allListsRead),
    problems: shows(PARTS.faults)
      ? [
          ...unread,
          ...night.problems,
          ...sections.flatMap((section) => section.problems),
          ...weather.problems,
        ]
      : [
          ...withoutDetail('Calendars', ofCalendars),
          ...withoutDetail('Tasks', problems),
          ...withoutDetail(
            'The night’s findings',
            night.problems.filter(({ source }) => shows(source)),
          ),
          ...sections.flatMap((section) => withoutDetail(section.heading, section.problems)),
          ...withoutDetail('Weather', weather.problems),
        ],
  };
  return { brief, unread };
}

export function briefJson(brief: Brief) {
  const taskJson = ({ title, due, priority }: Task) => ({ title, due, priority: priority ?? null });
  return {
    date: brief.day.date,
    zone: brief.day.zone,
    text: briefText(brief),
    weather: brief.weather ?? null,
    late: brief.lateSince !== undefined,
    events: brief.agenda?.events.map(eventJson) ?? [],
    overdue: brief.overdue.map(taskJson),
    due_today: brief.dueToday.map(taskJson),
    queued: brief.queued.shown,
    ...Object.fromEntries(brief.sections.map(({ field, lines }) => [field, lines])),
    awaiting: brief.awaiting,
    unreadable: brief.problems.map(({ source, text }) => ({ source, text })),
  };
}
