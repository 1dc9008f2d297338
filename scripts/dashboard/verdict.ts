// The one answer at the top of the page: is it working?

import { isFailure } from '../../rules/run-record.ts';
import { count } from '../../rules/wording.ts';
import type { Liveness } from '../runner/liveness.ts';
import type { Overview } from './readings.ts';
import type { Timeline } from './timeline/timeline.ts';
import type { Shape } from './views/marks.ts';

export const UNKNOWN = 'Whether Daybell is working is unknown';

const NO_BREAK = '\u00a0';

/** Something that the owner should look at, and the section that has it. */
interface Concern {
  section: string;
  shape: Shape;
  text: string;
}

export interface Verdict {
  shape: Shape;
  headline: string;
  explanation: string;
  concerns: Concern[];
}

function counted(
  section: string,
  shape: Shape,
  found: unknown[] = [],
  one: string,
  many?: string,
): Concern[] {
  return found.length > 0 ? [{ section, shape, text: count(found.length, one, many) }] : [];
}

function concernsIn(overview: Overview): Concern[] {
  const { timetable, health, deliveries, panels, timeline } = overview;
  // The heartbeat raises a failure later, or never if the brief names it. Its owner may have dismissed it.
  const raised = [
    ...(health.value?.problems.map(({ id }) => id) ?? []),
    ...(health.value?.dismissed.map(({ problem }) => problem) ?? []),
  ];
  const failing = timetable.value?.skills.filter(
    ({ skill, record }) =>
      (skill.fault || isFailure(record.last?.outcome)) &&
      !raised.some((id) => id.endsWith(`:${skill.name}`)) &&
      timeline.value?.rows.some((row) => row.skill === skill.name),
  );
  const stuck = deliveries.value?.waiting.filter(({ status, error }) => status !== 'pending' || error);
  const cards = panels.filter(({ title }) => title).map(({ id, fault }) => [id, { fault }] as const);
  const unread = [...Object.entries({ timeline, problems: health, deliveries }), ...cards].filter(
    ([, { fault }]) => fault !== undefined,
  );
  return [
    ...counted('problems', 'warning', health.value?.problems, 'open problem'),
    ...counted('timeline', 'failed', failing, 'skill is failing', 'skills are failing'),
    ...counted('deliveries', 'failed', stuck, 'message not delivered', 'messages not delivered'),
    ...panels.flatMap(({ id, value }) =>
      value?.concern ? { section: id, shape: value.concern.mark, text: value.concern.text } : [],
    ),
    ...unread.map(([section]): Concern => ({ section, shape: 'unknown', text: `Unknown: ${section}` })),
  ];
}

function weekInBrief(timeline: Timeline | undefined): string {
  const runs = timeline?.rows.flatMap(({ cells }) => cells.flatMap((cell) => cell.runs ?? [])) ?? [];
  const tallies = (['on-time', 'late', 'missed', 'failed'] as const).flatMap((wanted) => {
    const found = runs.filter((state) => state === wanted).length;
    return found > 0 ? `${found}-${wanted}`.replaceAll('-', NO_BREAK) : [];
  });
  return tallies.length > 0 ? `\nRuns in the past week: ${tallies.join(', ')}.` : '';
}

const UNWELL: Record<Exclude<Liveness['state'], 'working'>, Pick<Verdict, 'shape' | 'headline'>> = {
  'catching-up': { shape: 'running', headline: 'Daybell is catching up' },
  'not-started': { shape: 'unknown', headline: 'Daybell has not started yet' },
  stopped: { shape: 'failed', headline: 'Stopped: Daybell is not running' },
  overdue: { shape: 'failed', headline: 'Daybell is not working' },
  failing: { shape: 'failed', headline: 'Daybell is not working' },
  unknown: { shape: 'unknown', headline: UNKNOWN },
};

function headlineOf(
  overview: Overview,
  { state, reason }: Liveness,
  hasFaults: boolean,
): Omit<Verdict, 'concerns'> {
  const { configError, damaged, timeline, panels } = overview;
  const broken =
    configError && `${configError}\nUntil that is fixed, Daybell uses the last good configuration.`;
  if (state !== 'working') return { ...UNWELL[state], explanation: broken ? `${reason}\n${broken}` : reason };
  if (broken)
    return { shape: 'warning', headline: 'Running, but config.yaml is broken', explanation: broken };

  const harm =
    damaged.size > 0
      ? `Damaged, until the next heartbeat: ${[...damaged].join(', ')}.`
      : panels.find(({ title, fault }) => !title && fault)?.fault;
  const explanation = `${reason}${weekInBrief(timeline.value)}${harm ? `\n${harm}` : ''}`;
  return hasFaults || harm
    ? { shape: 'warning', headline: 'Running, but it needs you', explanation }
    : { shape: 'on-time', headline: 'Daybell is working', explanation };
}

export function verdictOn(overview: Overview): Verdict {
  const { timetable } = overview;
  const concerns = concernsIn(overview);
  const hasFaults = concerns.some(({ shape }) => shape !== 'due');
  return timetable.fault === undefined
    ? { ...headlineOf(overview, timetable.value.liveness, hasFaults), concerns }
    : { shape: 'unknown', headline: UNKNOWN, explanation: timetable.fault, concerns };
}
