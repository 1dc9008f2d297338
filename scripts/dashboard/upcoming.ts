// Lists the next few things that will happen.
import { formatDate, localDate, localTime } from '../../rules/local-time.ts';
import { daysBetween, iso } from '../../rules/time.ts';
import { whereabouts } from '../../rules/whereabouts.ts';
import type { Overview } from './readings.ts';
import { placeOf } from './views/timeline.ts';

const MOST_SHOWN = 4;

/** Each is shown on the clock of the place where the owner will then be. */
export function upcoming({ now, zone, timetable, timeline, panels }: Overview) {
  if (!timetable.value) return [];
  const { skills, itinerary } = timetable.value;
  const moves = timeline.value?.zone_changes.filter(({ at }) => Date.parse(at) > now) ?? [];
  const events = [
    ...skills.flatMap(({ skill, next, verdict }) =>
      next && skill.name !== 'heartbeat'
        ? { at: next.at, what: `${skill.name}${verdict?.standing === 'retrying' ? ', again' : ''}` }
        : [],
    ),
    ...moves.map(({ at, to }) => ({ at: Date.parse(at), what: `Clocks move to ${placeOf(to)}` })),
    ...panels.flatMap(({ value }) => value?.upcoming ?? []),
  ];
  const whenOf = (at: number) => {
    if (at <= now) return 'Due now';
    const there = whereabouts(itinerary, at).zone;
    const date = localDate(at, there);
    const day = ['Today', 'Tomorrow'][daysBetween(localDate(now, zone), date)] ?? formatDate(date);
    return `${day} ${localTime(at, there)}${there === zone ? '' : ` in ${placeOf(there)}`}`;
  };
  return events
    .sort((a, b) => a.at - b.at)
    .slice(0, MOST_SHOWN)
    .map(({ at, what }) => ({ at: iso(at), when: whenOf(at), what }));
}
