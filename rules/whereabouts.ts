import { HOUR } from './time.ts';

export interface Spot {
  latitude: number;
  longitude: number;
}

export function spotOf({ latitude, longitude }: Partial<Spot>): Spot | undefined {
  return latitude === undefined || longitude === undefined ? undefined : { latitude, longitude };
}

export interface Stay {
  zone: string;
  spot?: Spot;
  from: number;
  to: number;
}

export interface Itinerary {
  home: string;
  pin: string | null;
  /** Where the owner last said they were. */
  position?: { zone: string; spot: Spot; at: number };
  /** From the configuration. */
  stays: readonly Stay[];
  /** From the itinerary calendar. */
  trips?: readonly Stay[];
}

export interface Whereabouts {
  zone: string;
  source: 'pin' | 'position' | 'stay' | 'itinerary' | 'transit' | 'home';
  spot?: Spot;
}

export const POSITION_LIFE = 4 * HOUR;
/** A gap between two stays up to this long is spent travelling, not at home. */
const LONGEST_TRANSIT = 24 * HOUR;

/** The later start wins, so a side trip can sit inside a longer stay. */
function covering(stays: readonly Stay[], now: number): Stay | undefined {
  return stays.toSorted((a, b) => a.from - b.from).findLast((stay) => stay.from <= now && now < stay.to);
}

function unpinned({ home, position, stays, trips = [] }: Itinerary, now: number): Whereabouts {
  if (position && position.at <= now && now < position.at + POSITION_LIFE) {
    return { zone: position.zone, source: 'position', spot: position.spot };
  }
  const stay = covering(stays, now);
  const current = stay ?? covering(trips, now);
  if (current) return { zone: current.zone, source: stay ? 'stay' : 'itinerary', spot: current.spot };

  const all = [...stays, ...trips];
  const next = all.toSorted((a, b) => a.from - b.from).find(({ from }) => from > now);
  const previous = all.toSorted((a, b) => a.to - b.to).findLast(({ to }) => to <= now);
  if (next && previous && previous.zone !== home && next.from - previous.to <= LONGEST_TRANSIT) {
    return { zone: next.zone, source: 'transit', spot: next.spot };
  }
  return { zone: home, source: 'home' };
}

export function whereabouts(itinerary: Itinerary, now: number): Whereabouts {
  const found = unpinned(itinerary, now);
  const { pin } = itinerary;
  return pin ? { zone: pin, source: 'pin', spot: found.zone === pin ? found.spot : undefined } : found;
}

/** The next instant at which the zone may change. */
export function nextMove({ position, stays, trips = [] }: Itinerary, now: number): number {
  const sighting = position ? [{ from: position.at, to: position.at + POSITION_LIFE }] : [];
  const edges = [...stays, ...trips, ...sighting].flatMap(({ from, to }) => [from, to]);
  return edges.reduce((next, edge) => (edge > now ? Math.min(next, edge) : next), Infinity);
}

export const ZONE_REASONS: Record<Whereabouts['source'], string> = {
  pin: 'pinned; `daybell tz auto` follows travel again',
  position: 'the position you reported',
  stay: 'a stay in your configuration',
  itinerary: 'your itinerary calendar',
  transit: 'on the way to your next stay',
  home: 'home',
};
