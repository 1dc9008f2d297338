import type { DateSpan } from '../../rules/due.ts';
import { formatDate, localTime } from '../../rules/local-time.ts';
import { daysBetween } from '../../rules/time.ts';
import { count, oneLine } from '../../rules/wording.ts';
import { UNDATED_SECTION } from '../../state/files/brief-pending.ts';
import type { Agenda } from '../_kit/calendar/agenda.ts';
import type { Days } from '../_kit/calendar/event.ts';
import { eventLines } from '../_kit/calendar/wording.ts';
import type { SourceProblem } from '../_kit/sources.ts';
import { type Task, taskLabel } from '../_kit/tasks/lists.ts';
import type { Queued } from './queued.ts';
import type { Section } from './sections.ts';

export interface Brief {
  day: Days;
  isAway: boolean;
  weather?: string;
  /** When it was due, if it is late. */
  lateSince?: number;
  missed?: DateSpan;
  /** These two are absent for a reader who may not see them. */
  agenda?: Agenda;
  calendarFolder?: string;
  overdue: Task[];
  dueToday: Task[];
  queued: Queued;
  sections: Section[];
  awaiting: string[];
  problems: (SourceProblem & { isFailedRun?: true })[];
}

/** A day is called free only when every calendar was read. */
function eventsAtAGlance({ events, problems, sources }: Agenda): string {
  if (events.length > 0) return `${count(events.length, 'event')}${problems.length > 0 ? ' known' : ''}`;
  if (problems.length > 0) return 'Events unknown';
  return sources.length > 0 ? 'A free day: no events' : 'No events known';
}

function atAGlance(brief: Brief): string {
  const { agenda, overdue, dueToday } = brief;
  const parts = [
    agenda ? eventsAtAGlance(agenda) : 'Events are not shown to you',
    dueToday.length > 0 && `${count(dueToday.length, 'task')} due`,
    overdue.length > 0 && `${overdue.length} overdue`,
  ];
  return parts.filter(Boolean).join(' · ');
}

function missedLine({ first, last }: DateSpan): string {
  if (first === last) return `The brief for ${formatDate(first)} was missed.`;
  return `${daysBetween(first, last) + 1} briefs were missed, from ${formatDate(first)} to ${formatDate(last)}.`;
}

function heading(brief: Brief): string[] {
  const { day, isAway, lateSince, missed, agenda, calendarFolder } = brief;
  return [
    `${formatDate(day.date, 'cccc d LLLL yyyy')}${isAway ? ` · ${day.zone}` : ''}`,
    atAGlance(brief),
    brief.weather && `Weather: ${brief.weather}`,
    lateSince !== undefined && `This brief is late: it was due at ${localTime(lateSince, day.zone)}.`,
    missed && missedLine(missed),
    agenda?.sources.length === 0 &&
      `The day looks free, but no calendar is set up.${calendarFolder ? ` Put .ics files in ${calendarFolder}` : ''}`,
  ].filter((line) => typeof line === 'string');
}

function overdueLine(task: Task, today: string): string {
  const due = task.due ?? today;
  return `${taskLabel(task)} · due ${formatDate(due, daysBetween(due, today) > 300 ? 'd LLL yyyy' : undefined)}`;
}

export function briefText(brief: Brief): string {
  const { day, agenda, overdue, dueToday, queued, problems } = brief;
  const bullets = (lines: readonly string[]) => lines.map((line) => `• ${oneLine(line)}`);
  const more = queued.moreUndated > 0 ? [`and ${queued.moreUndated} more: daybell task list`] : [];
  const queuedSections = [...Map.groupBy(queued.shown, ({ section }) => section)].map(
    ([name, items]): [string, string[]] => [
      oneLine(name),
      bullets([...items.map(({ text }) => text), ...(name === UNDATED_SECTION ? more : [])]),
    ],
  );
  const declared = (urgent: boolean) =>
    brief.sections
      .filter(({ isUrgent = false }) => isUrgent === urgent)
      .map(({ heading, lines }): [string, string[]] => [heading, bullets(lines)]);
  const sections: [string, string[]][] = [
    ['Today', eventLines(agenda?.events ?? [], day)],
    ...declared(true),
    ['Overdue', bullets(overdue.map((task) => overdueLine(task, day.date)))],
    ['Due today', bullets(dueToday.map(taskLabel))],
    ...queuedSections,
    ...declared(false),
    ['Waiting for you', bullets(brief.awaiting)],
    ['⚠ Could not be read', bullets(problems.flatMap(({ text, isFailedRun }) => (isFailedRun ? [] : text)))],
    ['⚠ Failed', bullets(problems.flatMap(({ text, isFailedRun }) => (isFailedRun ? text : [])))],
  ];
  const filled = sections.filter(([, lines]) => lines.length > 0).map(([name, lines]) => [name, ...lines]);
  return [heading(brief), ...filled].map((lines) => lines.join('\n')).join('\n\n');
}
