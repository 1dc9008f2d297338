import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { parseUntil, UNTIL_HELP, USUAL_SNOOZE } from '../../rules/snooze.ts';
import { table } from '../../rules/wording.ts';
import { command } from '../_kit/command.ts';
import { findOne } from '../_kit/find.ts';
import { withdrawFromBrief } from '../_kit/for-brief.ts';
import { flag, option } from '../_kit/inputs.ts';
import { together } from './gaps.ts';
import { readTrips, whyIdle } from './itinerary.ts';
import type { Commanding } from './manifest.ts';
import { type Decision, REMEMBERED_TRIPS, travelBookings } from './state.ts';
import { type TrackedTrip, tripJson } from './tracked-trips.ts';
import { gapText, rangeText } from './wording.ts';

/** Reads the itinerary afresh, so that the answer is not last night's. */
async function readNow(context: Commanding) {
  const { trips, skipped, stale } = await readTrips({ ...context, dryRun: true });
  return { trips, skipped, stale: stale.map(({ text }) => text) };
}

const list = command({
  usage: 'trips list',
  isDefault: true,
  summary: 'read the itinerary now, and list the trips ahead with what they lack',
  example: 'trips',
  whenConfigIsBroken: 'warn',
  tool: { name: 'list_trips', isChatOnly: true, chat: { summary: 'trips, and gaps in their bookings' } },
  async run(context: Commanding) {
    const idle = whyIdle(context);
    if (idle) return { json: [], text: () => idle };
    const { trips, skipped, stale } = await readNow(context);
    const verdict = ({ status, gap, open, decision }: TrackedTrip) => {
      const shown = open ?? gap;
      if (!shown) return 'no gap found';
      if (status !== 'snoozed') return `${gapText(shown)}${open ? '' : ' (resolved)'}`;
      return `${gapText(shown)} (snoozed until ${formatMoment(Date.parse(decision?.snoozed_until ?? ''), context.zone)})`;
    };
    const row = (trip: TrackedTrip) => [trip.id, rangeText(trip.first, trip.last), trip.title, verdict(trip)];
    return {
      json: trips.map(tripJson),
      text: () => table(trips.map(row)) || 'No trips ahead.',
      warnings: skipped,
      failures: stale,
    };
  },
});

async function findTrip(context: Commanding, typed: string) {
  const idle = whyIdle(context);
  if (idle) throw new UsageError(idle);
  const { trips, skipped, stale } = await readNow(context);
  const trip = findOne(typed, trips, {
    what: 'trip ahead',
    remedy: 'See `daybell trips`.',
    idOf: ({ id }) => id,
  });
  return { trip, warnings: [...stale, ...skipped] };
}

async function decide(
  { state }: Commanding,
  { id, key, first }: TrackedTrip,
  change: (before?: Decision) => Partial<Decision>,
) {
  await state.update(travelBookings, (stored) => {
    const before = stored.decisions.find((decision) => decision.id === id);
    const others = stored.decisions.filter((decision) => decision !== before);
    const decisions = [...others, { ...before, id, key, first, ...change(before) }];
    return { ...stored, decisions: decisions.slice(-REMEMBERED_TRIPS) };
  });
}

const snooze = command({
  usage: 'trips snooze <id>',
  summary: 'keep a trip out of the brief for a while',
  example: 'trips snooze lisbon-2027-03 --until 2027-02-15',
  changes: 'removes',
  input: z.object({ id: z.string(), until: option('time', `${UNTIL_HELP} (default: ${USUAL_SNOOZE})`) }),
  tool: {
    name: 'snooze_trip',
    isChatOnly: true,
    quotes: 'list_trips',
    chat: {
      usage: '/snooze <id> [until]',
      summary: `silence a trip for ${USUAL_SNOOZE}, or as long as you say`,
      isReadAsSent: true,
    },
  },
  async run(context: Commanding, input) {
    const { trip, warnings } = await findTrip(context, input.id);
    const until = parseUntil(input.until ?? USUAL_SNOOZE, context.now, context.zone);
    await decide(context, trip, () => ({ snoozed_until: until }));
    await withdrawFromBrief(context.state, context.skill, trip.id);
    return {
      json: { id: trip.id, snoozed_until: until },
      text: () => `Snoozed ${trip.id} until ${formatMoment(Date.parse(until), context.zone)}.`,
      warnings,
    };
  },
});

const resolve = command({
  usage: 'trips resolve <id>',
  summary: 'silence the gaps that a trip has now, for good',
  example: 'trips resolve lisbon-2027-03',
  changes: 'removes',
  input: z.object({ id: z.string(), undo: flag('raise them again') }),
  async run(context: Commanding, input) {
    const { trip, warnings } = await findTrip(context, input.id);
    const { id, gap } = trip;
    const answer = (text: string) => ({
      json: { id, resolved: (!input.undo && gap) || null },
      text: () => text,
      warnings,
    });
    if (input.undo) {
      await decide(context, trip, () => ({ resolved: undefined }));
      return answer(`Nothing of ${id} is resolved now.`);
    }
    if (!gap) return answer(`${id} has no gap to resolve.`);
    // A snooze that stayed would hide a new gap.
    await decide(context, trip, (before) => ({
      resolved: together(gap, before?.resolved),
      snoozed_until: undefined,
    }));
    await withdrawFromBrief(context.state, context.skill, trip.id);
    return answer(`Resolved ${id}: ${gapText(gap)}. A new gap will still be raised.`);
  },
});

export const summary = 'list, snooze and resolve trips with gaps in their bookings';
export default [list, snooze, resolve];
