import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { parseUntil, UNTIL_HELP, USUAL_SNOOZE } from '../../rules/snooze.ts';
import { quote } from '../../rules/wording.ts';
import { dismissals } from '../../state/files/dismissals.ts';
import { health } from '../../state/files/health.ts';
import { command } from '../_kit/command.ts';
import { flag, option } from '../_kit/inputs.ts';
import type { Commanding } from './manifest.ts';

export const dismiss = command({
  usage: 'dismiss <problem>',
  summary: 'silence a problem that the heartbeat reported',
  example: 'dismiss disk --until 3d',
  changes: 'removes',
  whenConfigIsBroken: 'warn',
  action: 'dismiss',
  input: z.object({
    problem: z.string().check(z.toLowerCase()),
    until: option('time', `${UNTIL_HELP} (default: for good)`, z.string().check(z.trim())),
    undo: flag('report it again'),
  }),
  tool: {
    name: 'dismiss_problem',
    isChatOnly: true,
    reach: 'owner',
    chat: {
      usage: '/snooze <problem> [until]',
      summary: 'silence a problem',
      defaults: { until: USUAL_SNOOZE },
      isReadAsSent: true,
    },
  },
  async run(context: Commanding, { problem, undo, ...asked }) {
    const { state, now, zone } = context;
    const until = asked.until ? parseUntil(asked.until, now, zone) : null;

    const open = (await state.read(health)).problems.map(({ id }) => id);
    const silenced = (await state.read(dismissals)).dismissed.map((dismissal) => dismissal.problem);
    const choices = undo ? silenced : [...new Set([...open, ...silenced])];
    if (!choices.includes(problem)) {
      const others = choices.length > 0 ? `There is: ${choices.join(', ')}.` : 'There are none.';
      throw new UsageError(
        `There is no ${undo ? 'dismissed' : 'open'} problem called ${quote(problem)}. ${others}`,
      );
    }

    const dismissal = { problem, until };
    await state.update(dismissals, ({ dismissed }) => ({
      dismissed: [...dismissed.filter((other) => other.problem !== problem), ...(undo ? [] : [dismissal])],
    }));
    const end = until
      ? formatMoment(Date.parse(until), zone)
      : `you run \`daybell dismiss ${problem} --undo\``;
    return {
      json: { ...dismissal, dismissed: !undo },
      text: () => (undo ? `${problem} will be reported again.` : `${problem} is silenced until ${end}.`),
    };
  },
});

export default [dismiss];
