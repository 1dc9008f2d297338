import * as z from 'zod/mini';
import { localDate } from '../../rules/local-time.ts';
import { type DailySchedule, occurrenceOn } from '../../rules/schedule.ts';
import { parseDateAhead } from '../../rules/typed-dates.ts';
import { daysFrom } from '../../skills/_kit/calendar/event.ts';
import { accessOf, type Context } from '../../skills/_kit/skill.ts';
import { briefJson, composeBrief, PARTS, VEHICLE_STEP } from '../../skills/morning-brief/compose.ts';
import { morningBrief } from '../../skills/morning-brief/manifest.ts';
import { openState } from '../../state/contract.ts';
import { briefPending } from '../../state/files/brief-pending.ts';
import { Store } from '../../state/store.ts';
import { findSkill } from '../runner/manifests.ts';
import type { Session } from '../session.ts';
import { operation } from './operation.ts';
import { outlookOf } from './outlook.ts';
import { checkVehicles } from './vehicles.ts';

/** The tool that guards each part of a brief. Any other part is only for the owner. */
const GUARDS = new Map([
  [PARTS.agenda, 'get_agenda'],
  [PARTS.tasks, 'list_tasks'],
  [VEHICLE_STEP, 'vehicle_summary'],
  ['check-orders', 'list_orders'],
  ['check-travel-bookings', 'list_trips'],
  ['check-watchlist', 'list_watchlist'],
]);

async function vehicleStep(session: Session): Promise<Context['steps']> {
  const { finished, detail, outcome } = await checkVehicles(session);
  return { [VEHICLE_STEP]: finished ? { data: finished.data } : { failure: detail ?? outcome } };
}

const input = z.object({
  day: z.optional(z.string()),
  /** False spares the call to Tessie. Only today's brief has vehicles. */
  vehicles: z._default(z.boolean(), true),
});

export const brief = operation(input, async (session, asked, audience) => {
  const { home, settings, secrets } = session;
  const now = session.clock();
  const here = await session.zone(now);
  const today = localDate(now, here);
  const date = parseDateAhead(asked.day ?? 'today', today);
  const skill = findSkill(session, morningBrief.name);
  const next = (await outlookOf(session, [skill])).skills[0]?.next;
  // Another day's brief is written where the owner will be that morning.
  const morning = occurrenceOn(date, skill.schedule as DailySchedule, here).dueAt;
  const zone = date === today ? here : await session.zone(morning);

  const shows = (part: string) => audience.seesAll || audience.may(GUARDS.get(part) ?? '');
  const hasVehicles = asked.vehicles && date === today && settings.tessie && shows(VEHICLE_STEP);
  const steps = hasVehicles ? await vehicleStep(session) : {};
  const state = openState(new Store(home, { preview: true }), accessOf(morningBrief)) as Context<
    typeof morningBrief
  >['state'];
  // What is queued goes in the first brief that is sent.
  if (next && next.occurrence < date)
    await state.update(briefPending, (pending) => ({ ...pending, items: [] }));
  const sources = { home, now, settings, secrets, dryRun: true, state, steps };
  const json = briefJson((await composeBrief(sources, daysFrom(date, zone), shows)).brief);
  // An item's id can hold the path of a task list.
  const queued = audience.seesAll ? json.queued : json.queued.map(({ section, text }) => ({ section, text }));
  // Without this, a part that was left out would read as empty.
  const withheld = [...GUARDS.values()].filter((tool) => !audience.may(tool));
  return { json: { ...json, queued, withheld }, text: () => json.text };
});
