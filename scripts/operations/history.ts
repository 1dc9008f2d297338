import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatMoment, localDate } from '../../rules/local-time.ts';
import { OUTCOMES } from '../../rules/run-record.ts';
import { parseUntil } from '../../rules/snooze.ts';
import { parseMoment } from '../../rules/typed-dates.ts';
import { type ActivityEntry, EVENT_KINDS, readActivity } from '../../state/activity.ts';
import { choice, text, wholeNumber } from '../../state/config/fields.ts';
import { inboxMonths, inboxOf } from '../../state/files/inbox.ts';
import type { Message } from '../../state/files/outbox.ts';
import { selectActivity } from '../activity/select.ts';
import { describeActivity } from '../activity/wording.ts';
import { findSkill } from '../runner/manifests.ts';
import type { Session } from '../session.ts';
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

export const activity = operation(
  z.object({
    skill: z.optional(text),
    kind: z.optional(choice(...EVENT_KINDS)),
    subject: z.optional(text),
    watch: z.optional(text),
    outcome: z.optional(choice(...OUTCOMES)),
    since: z.optional(text),
    until: z.optional(text),
    last,
    json: z.optional(z.boolean()),
  }),
  async (session, { last, json, ...typed }) => {
    const { home } = session;
    const now = session.clock();
    const zone = await session.zone(now);
    const since = typed.since ? parseEdge(typed.since, 'start', now, zone) : -Infinity;
    const until = typed.until ? parseEdge(typed.until, 'end', now, zone) : Infinity;
    if (since >= until) throw new UsageError('--since must be before --until.');
    if (typed.watch && typed.subject) throw new UsageError('Give --watch or --subject, not both.');
    // The log also has names that are not, or are no longer, skills.
    const skill = typed.skill?.toLowerCase();
    if (skill && readActivity(home, { skill, limit: 1 }).length === 0) findSkill(session, skill);

    // Years of heartbeats suit a program, but not a terminal.
    const limit = last ?? (json ? Infinity : RUNS_SHOWN);
    const subject = typed.watch ?? typed.subject;
    const runs = selectActivity(home, { ...typed, skill, subject, since, until, limit });
    const messages = await messagesSentIn(session, json ? [] : runs);
    const nothing = Object.values(typed).some(Boolean) ? 'No run matches.' : 'Nothing has run yet.';
    return {
      json: runs,
      text: () => (runs.length > 0 ? describeActivity(runs, messages) : nothing),
      warnings:
        !last && runs.length === limit
          ? [`These are the last ${limit} runs. Use --last or --json for more.`]
          : [],
    };
  },
);
