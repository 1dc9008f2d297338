import { localDate } from '../../rules/local-time.ts';
import { MINUTE } from '../../rules/time.ts';
import { briefPending, REMEMBERED_ITEMS, UNDATED_SECTION } from '../../state/files/brief-pending.ts';
import { daysFrom } from '../_kit/calendar/event.ts';
import type { Context, ScheduledRun, SkillResult } from '../_kit/skill.ts';
import { briefJson, composeBrief } from './compose.ts';
import type { morningBrief } from './manifest.ts';

const NETWORK_PATIENCE = 10 * MINUTE;
// Waiting stops this long before the deadline, so that even a tick every 15 minutes gets another turn.
const LAST_CHANCE = 15 * MINUTE;

function mayWait(scheduled: ScheduledRun | undefined, now: number): boolean {
  return (
    scheduled !== undefined &&
    now < Math.min(scheduled.firstAttemptAt + NETWORK_PATIENCE, scheduled.lapsesAt - LAST_CHANCE)
  );
}

export async function run(context: Context<typeof morningBrief>): Promise<SkillResult> {
  const { now, zone, scheduled, state } = context;
  const day = daysFrom(scheduled?.occurrence ?? localDate(now, zone), zone);
  const { brief, unread } = await composeBrief(context, day);
  const passing = unread.filter(({ service }) => service?.fault === 'passing');
  if (passing.length > 0 && mayWait(scheduled, now))
    return { waitingFor: passing.map(({ source }) => source).join(', ') };
  const data = briefJson(brief);

  // If an earlier attempt's brief is the one that went out, it may not have held these items.
  const isNew = await context.send({
    key: context.runKey,
    text: data.text,
    urgency: 'timely',
    expiresAt: day.instants.to,
  });
  const { settledIds, shown } = brief.queued;
  const findings = shown.filter(({ section }) => section !== UNDATED_SECTION).map(({ id }) => id);
  if (isNew && settledIds.size > 0) {
    await state.update(briefPending, (pending) => ({
      ...pending,
      items: pending.items.filter(({ id }) => !settledIds.has(id)),
      reported: [...pending.reported, ...findings].slice(-REMEMBERED_ITEMS),
    }));
  }

  return { summary: `The brief for ${day.date}${brief.problems.length > 0 ? ', partial' : ''}.`, data };
}
