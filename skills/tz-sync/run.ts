import { formatMoment } from '../../rules/local-time.ts';
import { whereabouts, ZONE_REASONS } from '../../rules/whereabouts.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { itineraryOf } from '../../state/itinerary.ts';
import { uniqueId } from '../../state/unique-id.ts';
import { readWithRevision } from '../_kit/revision.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { troublesAfter } from '../_kit/sources.ts';
import type { tzSync } from './manifest.ts';

export async function run(context: Context<typeof tzSync>): Promise<SkillResult> {
  const { state, settings, now, send } = context;
  const { itinerary: sources } = settings.travel;
  const { home } = itineraryOf(settings, await state.read(taskTz));
  const { trips, problems } = sources
    ? await (await import('./trips.ts')).readTrips(context, sources, home)
    : { trips: [], problems: [] };

  // Read after the download, in which time the owner may have set a pin.
  const stored = await readWithRevision(state, taskTz);
  // An itinerary file that cannot be read is named nowhere else, so it counts as a failing service.
  const failing = problems.flatMap((problem) =>
    problem.uid === undefined
      ? { service: { fault: 'access' as const, cause: problem.text }, ...problem }
      : [],
  );
  const gathered = { trips: trips ?? stored.trips, troubles: troublesAfter(stored.troubles, failing, now) };
  const { zone, source } = whereabouts(itineraryOf(settings, { ...stored, ...gathered }), now);
  const previous = stored.current_tz ?? home;
  const changed = zone !== previous;
  const explained = `${zone} (${ZONE_REASONS[source]})`;

  if (changed) {
    await send({
      key: `${stored.revision}:${zone}`,
      urgency: 'alert',
      text: `Time zone changed from ${previous} to ${explained}. It is ${formatMoment(now, zone)} there.`,
    });
  }
  const own = { ...gathered, home_tz: home, current_tz: zone };
  if (JSON.stringify({ ...stored, ...own }) !== JSON.stringify(stored)) {
    const revision = changed ? uniqueId() : stored.revision;
    await state.update(taskTz, (zones) => ({ ...zones, ...own, revision }));
  }
  return {
    summary: [`The zone is ${explained}.`, ...problems.map(({ text }) => text)].join('\n'),
    data: {
      zone,
      source,
      changed,
      previous_zone: previous,
      home_zone: home,
      unreadable: problems.map(({ source, text }) => ({ source, text })),
    },
  };
}
