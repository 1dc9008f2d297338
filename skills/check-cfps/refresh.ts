// Brings the stored calls up to date with what the feeds gave.

import { fingerprint, type Listed, pair } from './identity.ts';
import type { Call, CfpState, Listing } from './state.ts';
import { withoutYear, wordsOf } from './words.ts';

const MOST_UNDECIDED = 2000;

export interface Refresh {
  found: readonly Listed[];
  failedSources: ReadonlySet<string>;
  today: string;
  isWanted(listings: Call['listings']): boolean;
  tripDuring(listings: Call['listings']): Call['trip'];
}

function freeId({ name, starts }: Listing, taken: Set<string>): string {
  const words = /^.{1,28}(?= |$)|^.{28}/u.exec(wordsOf(withoutYear(name).replace(/[+#]/g, ' ')))?.[0];
  const stem = `${words ?? 'call'} ${starts.slice(0, 4)}`.replaceAll(' ', '-');
  let id = stem;
  for (let repeat = 2; taken.has(id); repeat++) id = `${stem}-${repeat}`;
  taken.add(id);
  return id;
}

function lastDeadline({ listings }: Listed): string {
  const deadlines = listings.map(({ deadline }) => deadline);
  return deadlines.sort().at(-1) ?? '';
}

/** Calls are kept by count and not by age, so that a wrong clock erases nothing. A decided call always stays. */
function retained(calls: Call[], decisions: CfpState['decisions']): Call[] {
  const undecided = calls.filter(({ id }) => !decisions[id]);
  const latestFirst = undecided.sort((a, b) => lastDeadline(b).localeCompare(lastDeadline(a)));
  const dropped = new Set(latestFirst.slice(MOST_UNDECIDED));
  return calls.filter((call) => !dropped.has(call));
}

export function refreshed({ calls, decisions }: CfpState, refresh: Refresh): Call[] {
  const { found, failedSources, today, isWanted, tripDuring } = refresh;
  const upcoming = calls.filter(({ listings }) => listings.some(({ ends }) => ends >= today));
  const decidedFirst = upcoming.sort((a, b) => Number(!decisions[a.id]) - Number(!decisions[b.id]));
  const pairs = pair(found, decidedFirst);
  const updates = new Map([...pairs].map(([{ listings }, call]) => [call, listings]));
  const listedNow = new Set(found.flatMap(({ listings }) => listings.map(fingerprint)));

  const known = calls.flatMap((call) => {
    const fresh = updates.get(call);
    // Two stored calls have turned out to be one, and the other carries on.
    if (!fresh) return !decisions[call.id] && listedNow.has(fingerprint(call.listings[0])) ? [] : call;
    const unread = call.listings.filter(
      ({ source }) => failedSources.has(source) && !fresh.some((listing) => listing.source === source),
    );
    const listings: Call['listings'] = [...fresh, ...unread];
    return { id: call.id, listings };
  });

  const open = found.filter((listed) => lastDeadline(listed) >= today && isWanted(listed.listings));
  if (open.length > MOST_UNDECIDED)
    throw new Error(`More than ${MOST_UNDECIDED} open calls match. Narrow topics or regions in config.yaml.`);
  const taken = new Set(calls.map(({ id }) => id));
  const added = open
    .filter((listed) => !pairs.has(listed))
    .map(({ listings }) => ({ id: freeId(listings[0], taken), listings }));

  const judged = [...known, ...added].map(({ id, listings }) => ({
    id,
    listings,
    wanted: isWanted(listings),
    trip: tripDuring(listings),
  }));
  return retained(judged, decisions);
}
