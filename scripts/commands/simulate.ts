import * as z from 'zod/mini';
import { parseCron } from '../../rules/cron.ts';
import { UsageError } from '../../rules/errors.ts';
import { simulate as simulateSkill } from '../../rules/forecast.ts';
import { formatMoment, localDate } from '../../rules/local-time.ts';
import { describeSchedule, isCron, isDaily, type Schedule } from '../../rules/schedule.ts';
import { DAY, iso, MINUTE } from '../../rules/time.ts';
import { parseMoment } from '../../rules/typed-dates.ts';
import { count, table } from '../../rules/wording.ts';
import { command } from '../../skills/_kit/command.ts';
import { described } from '../../skills/_kit/inputs.ts';
import { runs } from '../../state/files/runs.ts';
import type { Session } from '../runner/session.ts';

const MOST_YEARS = 5;
const MOST_RUNS = 1_000_000;
/** A skill that may run more often than this in a day is counted, not listed. */
const MOST_LISTED_A_DAY = 4;

function mostRunsADay(schedule: Schedule): number {
  if (isDaily(schedule)) return 1;
  if (!isCron(schedule)) return DAY / MINUTE / schedule.everyMinutes;
  const { hours, minutes } = parseCron(schedule.cron);
  return hours.length * minutes.length;
}

const isListed = ({ schedule }: { schedule: Schedule }) => mostRunsADay(schedule) <= MOST_LISTED_A_DAY;

export const simulate = command({
  usage: 'simulate',
  summary: 'show when each skill would run, with travel and clock changes',
  example: 'simulate --from 2027-03-13 --to 2027-03-15',
  input: z.object({
    from: described(z.string(), 'a date or an instant', 'time'),
    to: described(z.string(), 'a date, which is included, or an instant, which is not', 'time'),
  }),
  async run(session: Session, input) {
    const now = session.clock();
    const zone = await session.zone(now);
    const today = localDate(now, zone);
    const span = {
      from: parseMoment(input.from, zone, 'start', today),
      to: parseMoment(input.to, zone, 'end', today),
    };
    if (span.to <= span.from) throw new UsageError('--to must be later than --from.');
    if (span.to - span.from > MOST_YEARS * 366 * DAY)
      throw new UsageError(`At most ${MOST_YEARS} years can be simulated. Shorten the span.`);
    const daily = session.skills.reduce(
      (sum, { schedule }) => sum + (schedule ? mostRunsADay(schedule) : 0),
      0,
    );
    if ((daily * (span.to - span.from)) / DAY > MOST_RUNS)
      throw new UsageError(
        `With your schedules, at most ${Math.floor(MOST_RUNS / daily)} days can be simulated. Shorten the span.`,
      );

    const itinerary = await session.itinerary();
    const { skills: records } = await session.asOwner.read(runs);
    const plans = session.skills.flatMap(({ name, schedule }) =>
      schedule ? { schedule, name, planned: simulateSkill(schedule, records[name], itinerary, span) } : [],
    );
    const inOrder = (chosen: typeof plans) =>
      chosen
        .flatMap(({ name, planned }) => planned.map((run) => ({ skill: name, ...run })))
        .sort((a, b) => a.at - b.at);

    const text = () => {
      const rows = inOrder(plans.filter(isListed)).map((run) => [
        formatMoment(run.at, run.zone),
        run.zone,
        iso(run.at),
        run.skill,
        run.occurrence,
      ]);
      const frequent = plans.filter((plan) => !isListed(plan));
      return [
        table([['Local time', 'Zone', 'UTC', 'Skill', 'For'], ...rows]),
        ...frequent.map(
          ({ name, schedule, planned }) =>
            `${name}: ${count(planned.length, 'run')}, ${describeSchedule(schedule)}`,
        ),
      ].join('\n');
    };
    return { json: inOrder(plans).map((run) => ({ ...run, at: iso(run.at) })), text };
  },
});

export default [simulate];
