import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatMoment, localDate } from '../../rules/local-time.ts';
import { OUTCOMES } from '../../rules/run-record.ts';
import { parseUntil } from '../../rules/snooze.ts';
import { parseMoment } from '../../rules/typed-dates.ts';
import { apiOf, parseAddress } from '../../skills/watch-prs/address.ts';
import { type ActivityEntry, EVENT_KINDS, readActivity, readActivityAsJson } from '../../state/activity.ts';
import { choice, text, wholeNumber } from '../../state/config/fields.ts';
import { inboxMonths, inboxOf } from '../../state/files/inbox.ts';
import type { Message } from '../../state/files/outbox.ts';
import { watches } from '../../state/files/watches.ts';
import { type Filters, selectActivity } from '../activity/select.ts';
import { describeActivity } from '../activity/wording.ts';
import { findSkill } from '../runner/manifests.ts';
import type { Session } from '../session.ts';
import { watchOn } from '../watches/find.ts';
import { operation } from './operation.ts';

const last = z.optional(wholeNumber(1, 10_000_000));

export const inbox = operation(z.object({ last }), async (session, { last = Infinity }) => {
  let messages: Message[] = [];
  for (const month of inboxMonths(session.home).reverse()) {
    if (messages.length >= last) break;
    const stored = (await session.asOwner.read(month)).messages;
    messages = stored
      .toSorted((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at))
      .concat(messages);
  }
  messages = messages.slice(Math.max(0, messages.length - last));

  const zone = await session.zone(session.clock());
  const show = ({ created_at, skill, text }: Message) =>
    `── ${formatMoment(Date.parse(created_at), zone)} · ${skill}\n${text}`;
  return { json: messages, text: () => messages.map(show).join('\n\n') || 'The inbox is empty.' };
});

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

/** A watch that finished long ago is only in the log, so an id need not be known. */
async function watchId({ settings, asOwner }: Session, typed: string): Promise<string> {
  const url = parseAddress(typed, apiOf(settings));
  if (!url) return typed;
  const found = watchOn(await asOwner.read(watches), url);
  if (!found)
    throw new UsageError('That pull request is not in `daybell watch list`. Give the id that its watch had.');
  return found.id;
}

const activityInput = z.object({
  skill: z.optional(text),
  kind: z.optional(choice(...EVENT_KINDS)),
  subject: z.optional(text),
  watch: z.optional(text),
  outcome: z.optional(choice(...OUTCOMES)),
  since: z.optional(text),
  until: z.optional(text),
  last,
});

async function filtersOf(session: Session, typed: z.output<typeof activityInput>): Promise<Filters> {
  const now = session.clock();
  const zone = await session.zone(now);
  const since = typed.since ? parseEdge(typed.since, 'start', now, zone) : -Infinity;
  const until = typed.until ? parseEdge(typed.until, 'end', now, zone) : Infinity;
  if (since >= until) throw new UsageError('--since must be before --until.');
  if (typed.watch && typed.subject) throw new UsageError('Give --watch or --subject, not both.');
  // The log also has names that are not, or are no longer, skills.
  const skill = typed.skill?.toLowerCase();
  if (skill && readActivity(session.home, { skill, limit: 1 }).length === 0) findSkill(session, skill);
  const subject = typed.watch ? await watchId(session, typed.watch) : typed.subject;
  return { skill, kind: typed.kind, subject, outcome: typed.outcome, since, until, limit: typed.last };
}

export const activity = operation(activityInput, async (session, input) => {
  const filters = await filtersOf(session, input);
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
});

/** Every run that matches. Its text is JSON too, made without building years of runs in memory. */
export const exportActivity = operation(activityInput, async (session, input) => {
  const filters = await filtersOf(session, input);
  const { kind, subject, outcome, limit } = filters;
  const runs = () => selectActivity(session.home, filters);
  const isWhole = !(kind || subject || outcome || limit);
  return {
    json: { toJSON: runs },
    text: () => (isWhole ? readActivityAsJson(session.home, filters) : JSON.stringify(runs())),
  };
});
