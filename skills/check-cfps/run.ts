import { localDate } from '../../rules/local-time.ts';
import { count } from '../../rules/wording.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { itineraryOf } from '../../state/itinerary.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { callsOn, HOW_TO_CONFIGURE, isLive } from './calls.ts';
import { tripFinder } from './clashes.ts';
import { failureIn, readFeeds } from './feeds.ts';
import { joinListings } from './identity.ts';
import { doubtsAbout, wantedBy } from './interests.ts';
import type { checkCfps } from './manifest.ts';
import { type Refresh, refreshed } from './refresh.ts';
import { cfpState } from './state.ts';

export async function run(context: Context<typeof checkCfps>): Promise<SkillResult> {
  const { options, settings, state, now, zone } = context;
  if (!options) return { summary: HOW_TO_CONFIGURE, data: { configured: false } };

  const today = localDate(now, zone);
  const readings = await readFeeds(options, today);
  const refresh: Refresh = {
    // Closed calls are among these, because a stored call's deadline may have been brought forward.
    found: joinListings(readings.flatMap(({ listings }) => listings.filter(({ ends }) => ends >= today))),
    failedSources: new Set(readings.flatMap(({ source, failure }) => (failure ? source : []))),
    today,
    isWanted: wantedBy(options),
    tripDuring: tripFinder(itineraryOf(settings, await state.read(taskTz)), now),
  };
  const { before, after } = await state.update(cfpState, (stored) => ({
    ...stored,
    calls: refreshed(stored, refresh),
  }));
  const failure = failureIn(readings);
  if (failure) throw new Error(`${failure} Run \`daybell run check-cfps\` to try again.`);

  const known = new Set(before.calls.map(({ id }) => id));
  const live = callsOn(after, today).filter(isLive);
  const added = live.map(({ id }) => id).filter((id) => !known.has(id));
  const skipped = readings.reduce((sum, reading) => sum + reading.skipped, 0);
  return {
    summary: `${count(live.length, 'open call')}, ${added.length} new.`,
    wakeAgent: added.length > 0,
    data: { configured: true, open: live.length, added, skipped },
    warnings: [
      ...(skipped > 0 ? [`Skipped ${count(skipped, 'malformed entry', 'malformed entries')}.`] : []),
      ...doubtsAbout(options, readings),
    ],
  };
}
