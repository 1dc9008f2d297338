// Programs that the owner schedules, and the fields that they share with the owner's skills.
import * as z from 'zod/mini';
import { parseCron } from '../../rules/cron.ts';
import { UsageError } from '../../rules/errors.ts';
import type { Schedule } from '../../rules/schedule.ts';
import { HOUR, MINUTE, SECOND } from '../../rules/time.ts';
import { parseTime } from '../../rules/typed-dates.ts';
import { quote } from '../../rules/wording.ts';
import { choice, complain, list, parseZone, section, text, typed, yesOrNo } from './fields.ts';
import { secret } from './services.ts';

export const MOST_OWN_SKILLS = 100;
export const LONGEST_TIME_LIMIT = 6 * HOUR;

export function isSkillName(name: string): boolean {
  return name.length <= 40 && /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/.test(name);
}

export function parseSkillName(name: string): string {
  if (isSkillName(name)) return name;
  throw new UsageError(
    `${quote(name)} cannot name a skill. Use up to 40 small letters, digits and hyphens, like water-plants.`,
  );
}

export function scheduleFields() {
  return {
    at: z.optional(typed(parseTime)),
    cron: z.optional(typed((expression) => parseCron(expression) && expression)),
    zone: z.optional(
      typed((name) => (/^(current|home)$/i.test(name) ? name.toLowerCase() : parseZone(name))),
    ),
  };
}

function parseTimeLimit(span: string): number {
  const [, amount, unit = 's'] =
    /^(\d+) ?(?:(s)(?:ec(?:ond)?s?)?)?$/i.exec(span) ??
    /^(\d+) ?(m(?=$|in(?:ute)?s?$)|h(?=$|(?:ou)?rs?$))/i.exec(span) ??
    [];
  const limit = Number(amount) * ({ m: MINUTE, h: HOUR }[unit.toLowerCase()] ?? SECOND);
  if (limit >= SECOND && limit <= LONGEST_TIME_LIMIT) return limit;
  throw new UsageError(`${quote(span)} is not a time limit from 1s to 6h. Write it like 30s, 5m or 1h.`);
}

function command() {
  const error = 'Give "run" a shell line, or a list of a program and its arguments.';
  const fields = section({
    name: typed((name) => parseSkillName(name.toLowerCase())),
    run: z.union([z.string(), z.array(z.string()).check(z.minLength(1, error))], { error }),
    ...scheduleFields(),
    time_limit: z._default(typed(parseTimeLimit), MINUTE),
    output: z.optional(choice('message', 'brief')),
    section: z.optional(text),
    secrets: z._default(list(secret, 20), []),
    retry: z._default(yesOrNo, true),
  });
  return z.pipe(
    fields,
    z.transform(({ at, cron, zone, output, section: heading, ...rest }: z.output<typeof fields>, context) => {
      if (!at === !cron) complain(context, 'Give each command either "at" (a time of day) or "cron".');
      if (heading && output === 'message')
        complain(context, 'Only the brief has sections. Remove this, or set "output: brief".', ['section']);
      const schedule: Schedule = at ? { at, zone } : { cron: cron ?? '', zone };
      return { ...rest, schedule, section: heading ?? (output === 'brief' ? rest.name : undefined) };
    }),
  );
}

export type ScheduledProgram = z.output<ReturnType<typeof command>>;

export const commands = z.optional(z.lazy(() => list(command(), MOST_OWN_SKILLS)));
