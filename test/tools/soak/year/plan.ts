// Everything that will happen in the year, drawn from the seed before Daybell runs.
import { DateTime } from 'luxon';
import { seededRandom } from '../../bench/random.ts';
import { pick } from '../chance.ts';
import { OUTAGES, type Outage, PORTALS } from '../receiver.ts';
import { HOME_ZONE, ROUTE, type Stretch } from './route.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const QUIET_HOURS = { from: 22, to: 7 };
/** When the owner's own daily skill runs. */
export const CHORE_HOUR = 12;
export const MEETING_LENGTH = HOUR;

const SERVICES = ['channel', 'calendar', 'others'] as const;
export type Service = (typeof SERVICES)[number];
const CRASHES = ['at its start', 'after a message', 'at its end'] as const;

interface Span {
  from: number;
  to: number;
}

export interface Tick {
  /** The true time. */
  at: number;
  /** What the machine's clock says. */
  clock: number;
  down: Partial<Record<Service, Outage>>;
  /** Where each skill that runs in this tick dies. */
  crash?: (typeof CRASHES)[number];
  /** How many ticks run at once. */
  copies: number;
}

/** Something that the owner is to hear of, by a name that appears nowhere else. */
export interface Happening {
  name: string;
  at: number;
}

export interface Plan extends Span {
  /** One after another, each from a landing. */
  stays: (Span & { zone: string })[];
  sleeps: Span[];
  outages: (Span & { service: Service; kind: Outage })[];
  meetings: Happening[];
  releases: Happening[];
  errands: Happening[];
  /** The owner starts to watch each at a tick. */
  merges: (Happening & { watchedAt: number })[];
  ticks: Tick[];
}

// Nothing goes wrong in the last days, so whatever is still owed by then has been lost.
const CALM = 2 * DAY;
const YEAR = 365 * DAY;
/** How wrong the clock is for one tick. The last takes it back to 1970. */
const LEAPS = [20 * DAY, -YEAR, 5 * HOUR, DAY, YEAR, -DAY, -57 * YEAR];
/** How fast it is for hours on end. */
const FAST_SPELLS = [DAY, 5 * HOUR, 20 * DAY, YEAR];

const inTurn = <Item>(items: readonly Item[], turn: number) => items[turn % items.length] as Item;
// No tick with a right clock has seconds, so a message's time names its tick.
const WRONG_SECONDS = 7000;

const within = (at: number) => (span: Span) => span.from <= at && at < span.to;

export function localAt({ stays }: Pick<Plan, 'stays'>, at: number): DateTime<true> {
  return DateTime.fromMillis(at, { zone: stays.find(within(at))?.zone ?? HOME_ZONE }) as DateTime<true>;
}

export function makePlan(seed: number, stretch: Stretch): Plan {
  const { trouble, longestGap } = stretch;
  const random = seededRandom(seed);
  const minutes = (least: number, most: number) => (least + random(most - least + 1)) * MINUTE;
  const from = Date.parse(stretch.from);
  const to = from + stretch.days * DAY;
  const calm = to - CALM;
  /** One instant in each run of so many days. */
  const every = (days: number) =>
    Array.from(
      { length: Math.floor((calm - from - DAY) / (days * DAY)) },
      (_, index) => from + DAY + Math.floor(index * days * 1440 + random(days * 1440)) * MINUTE,
    );
  const spans = (days: number, shortest: number, longest: number) =>
    every(days / trouble).map((at) => ({ from: at, to: Math.min(at + minutes(shortest, longest), calm) }));
  const named = (word: string, days: number) =>
    every(days).map((at, index) => ({ name: `${word}-${1000 + index}`, at }));

  const flights = ROUTE.map(([day, zone]) => {
    const leaves = Date.parse(`2027-${day}`) + minutes(0, 1439);
    return { zone, from: leaves, to: leaves + minutes(120, 900), isAsleep: random(2) === 0 };
  });
  const stays = [{ zone: HOME_ZONE, to: Date.parse('2025-01-01') }, ...flights].map(
    ({ zone, to: lands }, index) => ({
      zone,
      from: lands,
      to: flights[index]?.to ?? Date.parse('2030-01-01'),
    }),
  );
  const flown = flights.filter((flight) => flight.from > from && flight.to < calm);
  const sleeps = [
    ...flown.filter(({ isAsleep }) => isAsleep),
    ...spans(4, 60, 720),
    ...spans(45, 1440, 4320),
  ];
  const outages = SERVICES.flatMap((service) =>
    [...flown.filter(({ isAsleep }) => !isAsleep), ...spans(5, 5, 480), ...spans(60, 1440, 2880)].map(
      (span, index) => ({
        from: span.from,
        to: span.to,
        service,
        kind: service === 'channel' && index % 2 === 1 ? inTurn(PORTALS, index) : pick(OUTAGES, random),
      }),
    ),
  );
  const drifts = [
    ...spans(25, 240, 900).map((span, index) => ({ ...span, by: inTurn(FAST_SPELLS, index) })),
    ...spans(20, 30, 360).map((span) => ({ ...span, by: minutes(2, 180) * pick([1, -1], random) })),
  ];
  const [meetings, errands] = [named('Meeting', 2), named('Errand', 3)];

  const instants = new Set<number>();
  for (let at = from; at < to; at += minutes(15, longestGap)) instants.add(at);
  for (let day = from; day < to; day += DAY / 2) {
    const local = localAt({ stays }, day);
    for (const hour of [8, 23]) instants.add(local.set({ hour, minute: 0 }).toMillis());
  }
  for (const { to: end } of [...flown, ...sleeps, ...outages]) instants.add(end).add(end + 16 * MINUTE);
  for (const { at } of meetings) instants.add(at - minutes(1, 15));
  for (const { at } of errands) instants.add(at);
  // Some days are slept through until the brief's last minute, and some until the one after.
  for (const [index, at] of every(30 / trouble).entries()) {
    const morning = localAt({ stays }, at).set({ hour: 7, minute: 59 });
    const wakes = morning.plus({ hours: 10, minutes: index % 2 }).toMillis();
    sleeps.push({ from: morning.toMillis(), to: wakes });
    instants.add(wakes);
  }

  const ticks = [...instants]
    .filter((at) => within(at)({ from, to }) && !sleeps.some(within(at)))
    .sort((a, b) => a - b)
    .map((at): Tick => {
      const drift = drifts.find(within(at));
      const isBriefTime = localAt({ stays }, at).toFormat('HH:mm') === '08:00';
      const crashes = at < calm && random(isBriefTime ? 6 : 40) < trouble;
      return {
        at,
        clock: drift ? at + drift.by + WRONG_SECONDS : at,
        down: Object.fromEntries(outages.filter(within(at)).map(({ service, kind }) => [service, kind])),
        crash: crashes ? pick(CRASHES, random) : undefined,
        copies: random(isBriefTime ? 3 : 20) === 0 ? 2 : 1,
      };
    });
  for (const [index, at] of every(12 / trouble).entries()) {
    // Every other leap comes at the end of an outage, when messages are waiting.
    const tick = ticks.find(
      (candidate, place) =>
        candidate.at >= at &&
        candidate.at < calm &&
        (index % 2 === 1 || (candidate.down.channel && !ticks[place + 1]?.down.channel)),
    );
    if (tick) tick.clock = tick.at + inTurn(LEAPS, index) + WRONG_SECONDS;
  }
  const releases = named('Release', 5);
  const merges = named('Change', 10 / trouble).flatMap(({ name, at: soonest }) => {
    const tick = ticks.find(
      ({ at, clock, crash, down }) => at >= soonest && at < calm && clock === at && !crash && !down.others,
    );
    return tick ? { name, watchedAt: tick.at, at: tick.at + minutes(60, 1440) } : [];
  });
  return { from, to, stays, sleeps, outages, meetings, releases, errands, merges, ticks };
}
