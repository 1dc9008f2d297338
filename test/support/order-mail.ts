import { eml } from '../tools/stand-ins/eml.ts';
import { run } from './commands.ts';
import { DAY, makeWorld } from './world.ts';

/** Noon, that many days after Monday 1 June 2026. */
export const day = (days) => Date.parse('2026-06-01T12:00Z') + days * DAY;

export const mail = (days, subject, html = '', from = 'Acme <orders@acme.example>') =>
  eml({ from, subject, html, sentAt: day(days) });

export function ordersWorld(t, options, { files = {}, ...more } = {}) {
  const world = makeWorld(t, {
    config: options && `check-orders: ${JSON.stringify(options)}`,
    files,
    ...more,
  });
  return {
    ...world,
    check: async (days) => (await world.do(run, { skill: 'check-orders' }, day(days))).json.data,
    queued: () => world.json('state/morning-brief-pending.json').items.map(({ text }) => text),
  };
}

export const flagsOf = ({ flagged }) => flagged.map(({ number, flag }) => `${number} ${flag}`).sort();

/** For `skillsWith`: a run that has time for one batch only. */
export const outOfTime = (context, run) => run({ ...context, clock: () => context.now + DAY });
