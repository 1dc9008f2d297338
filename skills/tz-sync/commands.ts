import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { POSITION_LIFE, whereabouts, ZONE_REASONS } from '../../rules/whereabouts.ts';
import { zone } from '../../state/config/fields.ts';
import { latitude, longitude } from '../../state/config/services.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { itineraryOf } from '../../state/itinerary.ts';
import { type Answer, command } from '../_kit/command.ts';
import { parseInput } from '../_kit/inputs.ts';
import type { Commanding } from './manifest.ts';

const itinerary = async ({ settings, state }: Commanding) => itineraryOf(settings, await state.read(taskTz));

async function announce(context: Commanding): Promise<Answer> {
  const mishaps = await context.runNow();
  const { now } = context;
  const { zone, source } = whereabouts(await itinerary(context), now);
  return {
    json: { zone, zone_source: source },
    text: () => `The zone is ${zone} (${ZONE_REASONS[source]}). It is ${formatMoment(now, zone)} there.`,
    ...mishaps,
  };
}

async function pinZone(context: Commanding, { zone: pin = null }: { zone?: string | null }): Promise<Answer> {
  await context.state.update(taskTz, (zones) => ({ ...zones, pin }));
  return announce(context);
}

const setZone = command({
  usage: 'tz set <zone>',
  summary: 'pin the current zone',
  example: 'tz set Asia/Tokyo',
  input: z.object({ zone }),
  changes: 'removes',
  runsSkills: true,
  tool: {
    name: 'set_zone',
    isChatOnly: true,
    chat: { usage: '/tz <zone>', summary: 'pin a zone, such as Asia/Tokyo' },
  },
  run: pinZone,
});

const autoZone = command({
  usage: 'tz auto',
  summary: 'remove the pin, and follow travel again',
  changes: 'removes',
  runsSkills: true,
  tool: { name: 'auto_zone', isChatOnly: true, chat: { summary: 'follow travel again' } },
  run: pinZone,
});

/** Maps copy a position as "48.85, 2.35". */
function parsePosition(typed: string) {
  const [first, ...rest] = typed.split(/\s/.test(typed) ? /[,;]?\s+/ : /[,;]/);
  return parseInput(z.object({ latitude, longitude }), { latitude: first, longitude: rest.join(' ') });
}

export const locate = command({
  usage: 'tz locate <position...>',
  summary: 'report your latitude and longitude; it decides the zone for four hours',
  example: 'tz locate 40.71 -74.01',
  changes: 'removes',
  runsSkills: true,
  input: z.object({
    position: z.string().check(z.trim()),
    /** When the owner was there, if that was not now. */
    at: z.optional(z.number()),
  }),
  tool: { name: 'locate', isChatOnly: true, reach: 'owner', chat: [] },
  async run(context: Commanding, { position, at = context.now }) {
    const exact = parsePosition(position);
    const { now } = context;
    const newest = (await itinerary(context)).position?.at ?? 0;
    if (at + POSITION_LIFE <= now) throw new UsageError('That position changes nothing: it is too old.');
    if (at < newest && newest <= now)
      throw new UsageError('That position changes nothing: you have reported a newer one.');
    const found = (await import('./zone-at.ts')).zoneAt(exact, at);
    if ('doubt' in found)
      throw new Error(
        `That position changes nothing, because ${found.doubt}. To be sure, use \`daybell tz set\`.`,
      );
    // Kept to about a kilometre, which is all that the weather needs.
    const spot = {
      latitude: Number(exact.latitude.toFixed(2)),
      longitude: Number(exact.longitude.toFixed(2)),
    };
    await context.state.update(taskTz, (zones) => ({ ...zones, position: { zone: found.zone, spot, at } }));
    return announce(context);
  },
});

export const summary = 'pin the time zone, report a position, or follow travel';
export default [setZone, autoZone, locate];
