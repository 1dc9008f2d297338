import { localDate } from '../../rules/local-time.ts';
import type { Itinerary } from '../../rules/whereabouts.ts';
import { zonesOf } from './countries.ts';
import { placeOf } from './regions.ts';
import type { Call } from './state.ts';

/** The runtime lists a country's zones under names of its own, such as Asia/Calcutta. */
function runtimeName(zone: string): string {
  return new Intl.DateTimeFormat('en-US', { timeZone: zone }).resolvedOptions().timeZone;
}

/** Finds the trip that shares a date with a conference. A certain clash goes before a possible one. */
export function tripFinder({ home, stays, trips = [] }: Itinerary, now: number) {
  const away = [...stays, ...trips]
    .filter(({ zone, to }) => zone !== home && to > now)
    .map(({ zone, from, to }) => ({
      zone,
      listedAs: runtimeName(zone),
      first: localDate(from, zone),
      last: localDate(to - 1, zone),
    }));

  return (listings: Call['listings']): Call['trip'] => {
    const [{ starts, ends }] = listings;
    const during = away.filter(({ first, last }) => first <= ends && starts <= last);
    if (!during[0]) return null;
    const code = listings.map((listing) => placeOf(listing).code).find(Boolean);
    const zones = code ? zonesOf(code) : [];
    const isOnline = listings.every(({ online }) => online);
    const elsewhere = during.find(
      ({ listedAs }) => isOnline || (zones.length > 0 && !zones.includes(listedAs)),
    );
    return { zone: (elsewhere ?? during[0]).zone, may_be_for_it: !elsewhere };
  };
}
