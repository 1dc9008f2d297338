import { localDate } from '../../rules/local-time.ts';
import { MINUTE } from '../../rules/time.ts';
import { briefPending, REMEMBERED_ITEMS, UNDATED_SECTION } from '../../state/files/brief-pending.ts';
import { hasMessage, messageId, outbox } from '../../state/files/outbox.ts';
import { daysFrom } from '../_kit/calendar/event.ts';
import type { Context, ScheduledRun, SkillResult } from '../_kit/skill.ts';
import { briefJson, composeBrief } from './compose.ts';
import type { morningBrief } from './manifest.ts';

type Briefing = Context<typeof morningBrief>;

const NETWORK_PATIENCE = 10 * MINUTE;
// Waiting stops this long before the deadline, so that even a tick every 15 minutes gets another turn.
const LAST_CHANCE = 15 * MINUTE;

function mayWait(scheduled: ScheduledRun | undefined, now: number): boolean {
  return (
    scheduled !== undefined &&
    now < Math.min(scheduled.firstAttemptAt + NETWORK_PATIENCE, scheduled.lapsesAt - LAST_CHANCE)
  );
}

async function isQueued({ skill, state }: Briefing, key: string): Promise<boolean> {
  return hasMessage(await state.read(outbox), messageId(skill, key));
}

async function strikeOutReported(context: Briefing): Promise<void> {
  // A file that cannot be read is named in the brief.
  const { reporting } = await context.state.read(briefPending).catch(() => briefPending.empty);
  if (!reporting || !(await isQueued(context, reporting.key))) return;
  const settled = new Set(reporting.settled);
  await context.state.update(briefPending, (pending) => ({
    ...pending,
    items: pending.items.filter(({ id }) => !settled.has(id)),
    reported: [...pending.reported, ...reporting.findings].slice(-REMEMBERED_ITEMS),
    reporting: pending.reporting?.key === reporting.key ? undefined : pending.reporting,
  }));
}

export async function run(context: Briefing): Promise<SkillResult> {
  const { now, zone, scheduled, state, runKey } = context;
  await strikeOutReported(context);
  const day = daysFrom(scheduled?.occurrence ?? localDate(now, zone), zone);
  const { brief, unread } = await composeBrief(context, day);
  const passing = unread.filter(({ service }) => service?.fault === 'passing');
  if (passing.length > 0 && mayWait(scheduled, now))
    return { waitingFor: passing.map(({ source }) => source).join(', ') };
  const data = briefJson(brief);

  const { settledIds, shown } = brief.queued;
  // If an earlier attempt's brief is the one that went out, it may not have held these items.
  if (settledIds.size > 0 && !(await isQueued(context, runKey))) {
    const findings = shown.filter(({ section }) => section !== UNDATED_SECTION).map(({ id }) => id);
    const reporting = { key: runKey, settled: [...settledIds], findings };
    await state.update(briefPending, (pending) => ({ ...pending, reporting }));
  }
  await context.send({ key: runKey, text: data.text, urgency: 'timely', expiresAt: day.instants.to });
  await strikeOutReported(context);

  return { summary: `The brief for ${day.date}${brief.problems.length > 0 ? ', partial' : ''}.`, data };
}
