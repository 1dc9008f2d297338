import * as z from 'zod/mini';
import { UsageError } from '../../../rules/errors.ts';
import { localDate } from '../../../rules/local-time.ts';
import { OUTCOMES } from '../../../rules/run-record.ts';
import { parseUntil } from '../../../rules/snooze.ts';
import { parseMoment } from '../../../rules/typed-dates.ts';
import { type Answer, command } from '../../../skills/_kit/command.ts';
import { option } from '../../../skills/_kit/inputs.ts';
import {
  type ActivityEntry,
  EVENT_KINDS,
  readActivity,
  readActivityAsJson,
} from '../../../state/activity.ts';
import { choice, text, wholeNumber } from '../../../state/config/fields.ts';
import { inboxOf } from '../../../state/files/inbox.ts';
import { SKILLS } from '../../runner/built-in.ts';
import { callHook } from '../../runner/hooks.ts';
import { findSkill } from '../../runner/manifests.ts';
import type { Session } from '../../runner/session.ts';
import { type Filters, selectActivity } from './select.ts';
import { describeActivity } from './wording.ts';

const RUNS_SHOWN = 50;

/** A date, an instant, or a span such as 3d, which counts back from now. */
function parseEdge(typed: string, edge: 'start' | 'end', now: number, zone: string): number {
  return /^[1-9]\d{0,3} ?[mhdw][a-z]*$/i.test(typed)
    ? 2 * now - Date.parse(parseUntil(typed, now, zone))
    : parseMoment(typed, zone, edge, localDate(now, zone));
}

/** The log holds only a message's id, since its text can be private. */
async function messagesSentIn({ asOwner }: Session, runs: readonly ActivityEntry[]) {
  const sending = runs.filter(({ events }) => events?.some(({ kind }) => kind === 'notification'));
  const months = new Set(sending.map(({ started_at }) => started_at.slice(0, 7)));
  const files = await Promise.all([...months].map((month) => asOwner.read(inboxOf(month))));
  return new Map(files.flatMap(({ messages }) => messages.map(({ id, text }) => [id, text] as const)));
}

const FILTERS = SKILLS.flatMap((skill) => (skill.activityOption ? { ...skill.activityOption, skill } : []));

const activityInput = z.object({
  skill: option('name', 'only this skill', text),
  kind: option('kind', 'check, failure, retry, notification, approval or command', choice(...EVENT_KINDS)),
  ...(Object.fromEntries(FILTERS.map(({ name, help }) => [name, option('id', help, text)])) as object),
  subject: option('id', 'only what concerns this reminder, request or other subject', text),
  outcome: option(
    'outcome',
    'ok, waiting, failed, stuck, killed, interrupted or missed',
    choice(...OUTCOMES),
  ),
  since: option('time', 'a date, an instant, or a span back from now such as 12h or 3d', text),
  until: option('time', 'the same; a date is included', text),
  last: option(
    'n',
    `only the newest n (default: ${RUNS_SHOWN}, or all with --json)`,
    wholeNumber(1, 10_000_000),
  ),
});

async function subjectOf(
  session: Session,
  typed: z.output<typeof activityInput>,
): Promise<string | undefined> {
  const filter = FILTERS.find(({ name }) => Reflect.get(typed, name));
  if (!filter) return typed.subject;
  const { name, skill } = filter;
  if (typed.subject) throw new UsageError(`Give --${name} or --subject, not both.`);
  return callHook(session, skill, 'activity', Reflect.get(typed, name));
}

async function filtersOf(session: Session, typed: z.output<typeof activityInput>): Promise<Filters> {
  const now = session.clock();
  const zone = await session.zone(now);
  const since = typed.since ? parseEdge(typed.since, 'start', now, zone) : -Infinity;
  const until = typed.until ? parseEdge(typed.until, 'end', now, zone) : Infinity;
  if (since >= until) throw new UsageError('--since must be before --until.');
  // The log also has names that are not, or are no longer, skills.
  const skill = typed.skill?.toLowerCase();
  if (skill && readActivity(session.home, { skill, limit: 1 }).length === 0) findSkill(session, skill);
  const subject = await subjectOf(session, typed);
  return { skill, kind: typed.kind, subject, outcome: typed.outcome, since, until, limit: typed.last };
}

/** Unfiltered, the JSON is made without building years of runs in memory. */
function everyRun(home: string, filters: Filters): Answer {
  const { kind, subject, outcome, limit } = filters;
  const isWhole = !(kind || subject || outcome || limit);
  const jsonText = () =>
    isWhole ? readActivityAsJson(home, filters) : JSON.stringify(selectActivity(home, filters));
  return { json: undefined, text: jsonText, jsonText };
}

export const activity = command({
  usage: 'activity',
  summary: 'show what ran, with its checks, failures, retries and notifications, oldest first',
  example: 'activity --kind failure --since 7d',
  whenConfigIsBroken: 'warn',
  input: activityInput,
  async run(session: Session, input, { terminal }) {
    const filters = await filtersOf(session, input);
    if (terminal?.json) return everyRun(session.home, filters);
    // Years of heartbeats suit a program, but not a terminal.
    const runs = selectActivity(session.home, { ...filters, limit: filters.limit ?? RUNS_SHOWN });
    const messages = await messagesSentIn(session, runs);
    const nothing = Object.values(input).some(Boolean) ? 'No run matches.' : 'Nothing has run yet.';
    const isCut = !filters.limit && runs.length === RUNS_SHOWN;
    return {
      json: runs,
      text: () => (runs.length > 0 ? describeActivity(runs, messages) : nothing),
      warnings: isCut ? [`These are the last ${RUNS_SHOWN} runs. Use --last or --json for more.`] : [],
    };
  },
});

export default [activity];
