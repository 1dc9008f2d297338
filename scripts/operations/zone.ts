import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { POSITION_LIFE, whereabouts, ZONE_REASONS } from '../../rules/whereabouts.ts';
import { zone } from '../../state/config/fields.ts';
import { latitude, longitude } from '../../state/config/services.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { findSkill } from '../runner/manifests.ts';
import { Runner } from '../runner/runner.ts';
import type { Session } from '../session.ts';
import { type Answer, operation } from './operation.ts';
import { failuresIn, warningsIn } from './running.ts';

async function announce(session: Session): Promise<Answer> {
  const runner = new Runner(session);
  await runner.runNow(findSkill(session, 'tz-sync'), 'manual');
  await runner.runIfWanted('deliver');

  const now = session.clock();
  const { zone, source } = whereabouts(await session.itinerary(), now);
  return {
    json: { zone, zone_source: source },
    text: () => `The zone is ${zone} (${ZONE_REASONS[source]}). It is ${formatMoment(now, zone)} there.`,
    warnings: warningsIn(runner.reports),
    failures: failuresIn(runner.reports),
  };
}

/** Without a zone, removes the pin. */
export const pinZone = operation(
  z.object({ zone: z.optional(zone) }),
  async (session, { zone: pin = null }) => {
    await session.asOwner.update(taskTz, (zones) => ({ ...zones, pin }));
    return announce(session);
  },
);

// Maps copy a position as "48.85, 2.35".
const position = z.pipe(
  z.transform(({ position: typed, at }: { position: string; at?: number }) => {
    const [latitude, ...rest] = typed.trim().split(/\s/.test(typed.trim()) ? /[,;]?\s+/ : /[,;]/);
    return { latitude, longitude: rest.join(' '), at };
  }) as z.ZodMiniType<{ latitude: string; longitude: string; at?: number }>,
  z.object({ latitude, longitude, at: z.optional(z.number()) }),
);

/** `at` is when the owner was there, if that was not now. */
export const locate = operation(position, async (session, { at = session.clock(), ...exact }) => {
  const now = session.clock();
  const newest = (await session.itinerary()).position?.at ?? 0;
  if (at + POSITION_LIFE <= now) throw new UsageError('That position changes nothing: it is too old.');
  if (at < newest && newest <= now)
    throw new UsageError('That position changes nothing: you have reported a newer one.');
  const found = (await import('../../skills/_kit/zone-at.ts')).zoneAt(exact, at);
  if ('doubt' in found)
    throw new Error(
      `That position changes nothing, because ${found.doubt}. To be sure, use \`daybell tz set\`.`,
    );
  // Kept to about a kilometre, which is all that the weather needs.
  const spot = {
    latitude: Number(exact.latitude.toFixed(2)),
    longitude: Number(exact.longitude.toFixed(2)),
  };
  await session.asOwner.update(taskTz, (zones) => ({ ...zones, position: { zone: found.zone, spot, at } }));
  return announce(session);
});
