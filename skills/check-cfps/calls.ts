// How the stored calls for papers stand on a date, for the brief and for `daybell cfp`.
// A deadline is a date with no zone, so it is only ever compared with other dates.
import { formatDate } from '../../rules/local-time.ts';
import { daysBetween } from '../../rules/time.ts';
import type { Call, CfpState, Decision } from './state.ts';

const TRUSTED_DAYS = 7;

export const HOW_TO_CONFIGURE =
  'Calls for papers are not set up. Add `check-cfps: { topics: [typescript], regions: [Europe] }` to config.yaml.';

function callOn({ id, listings, wanted, trip }: Call, decision: Decision | undefined, date: string) {
  const [first] = listings;
  const { city, country } = listings.find((listing) => listing.city || listing.country) ?? first;
  const deadlines = [...new Set(listings.map(({ deadline }) => deadline))].sort();
  // When the feeds disagree, the earlier deadline is the safe one until it has passed.
  const deadline = deadlines.find((day) => day >= date) ?? deadlines.at(-1) ?? first.deadline;
  return {
    id,
    name: first.name,
    other_names: [...new Set(listings.map(({ name }) => name))].slice(1),
    status: decision ?? ('open' as const),
    place: [city, country].filter(Boolean).join(', ') || 'online',
    starts: first.starts,
    ends: first.ends,
    deadline,
    url: listings.find(({ url }) => url)?.url ?? first.site,
    sources: listings.map(({ source }) => source),
    closed: deadline < date,
    cancelled: listings.some(({ cancelled }) => cancelled),
    confirmed: listings.some(({ confirmed_on }) => daysBetween(confirmed_on, date) <= TRUSTED_DAYS),
    wanted,
    trip,
  };
}

export type DatedCall = ReturnType<typeof callOn>;

/** Soonest deadline first. */
export function callsOn({ calls, decisions }: CfpState, date: string): DatedCall[] {
  const order = ({ deadline, id }: DatedCall) => deadline + id;
  return calls
    .map((call) => callOn(call, decisions[call.id], date))
    .sort((a, b) => (order(a) < order(b) ? -1 : 1));
}

/** Whether the owner may still want to send something. */
export function isLive({ status, closed, cancelled, confirmed, wanted }: DatedCall): boolean {
  return !closed && (status === 'approved' || (status === 'open' && wanted && confirmed && !cancelled));
}

export function closingText({ deadline, closed }: DatedCall, date: string): string {
  const days = daysBetween(date, deadline);
  const day =
    ['today', 'tomorrow'][days] ?? formatDate(deadline, Math.abs(days) > 180 ? 'd LLL yyyy' : undefined);
  return `${closed ? 'closed' : 'closes'} ${day}`;
}

// A trip is known only by its zone, so the mark names that and claims no city.
function tripText({ zone, may_be_for_it }: NonNullable<Call['trip']>): string {
  return may_be_for_it
    ? `you are away then (${zone}), perhaps for this event`
    : `⚠ clashes with your trip (${zone})`;
}

export function remarksOn(call: DatedCall, date: string): string {
  const { status, closed, cancelled, confirmed, wanted, trip } = call;
  const remarks = [
    closingText(call, date),
    status !== 'open' && status,
    status === 'open' && !wanted && 'outside your topics or regions',
    cancelled && '⚠ listed as cancelled',
    !closed && !confirmed && 'unconfirmed for over a week',
    trip && tripText(trip),
  ];
  return remarks.filter(Boolean).join('; ');
}
