// Plays the plan through the real runner, store and outbox, with the skills hosted in this process.

import { join } from 'node:path';
import { iso } from '../../../../rules/time.ts';
import { runCommand } from '../../../../scripts/commands/catalogue.ts';
import { openSession, type SessionOptions } from '../../../../scripts/runner/session.ts';
import { tick } from '../../../../scripts/runner/tick.ts';
import { readActivity } from '../../../../state/activity.ts';
import { counted, type Figure, none, type Order } from '../figure.ts';
import { judgeYear } from '../oracle/year.ts';
import type { Letter } from '../receiver.ts';
import { coverageOf } from './coverage.ts';
import { hostsAt } from './hosts.ts';
import { makePlan, type Plan, type Tick } from './plan.ts';
import { ROUTE, SHORT_STRETCH, WHOLE_YEAR } from './route.ts';
import { furnish } from './services.ts';

/** Furnishes a home, and gives the means to live in it. */
export async function moveIn(home: string, plan: Plan, program: string) {
  let current: Tick = { at: plan.from, clock: plan.from, down: {}, copies: 1 };
  const services = await furnish(home, plan, () => current);
  const open = (mode: SessionOptions['mode']) =>
    openSession({
      home,
      program: '',
      mode,
      startHost: hostsAt(current, program),
      clock: () => current.clock,
    });
  const owner = await open('write');
  await runCommand(owner, 'watchlist add', { title: services.feed });
  await runCommand(owner, 'memory add', { text: 'I prefer an aisle seat' });
  await runCommand(owner, 'pet check-in', {});
  for (const { name, at } of plan.errands)
    await runCommand(owner, 'remind', { text: `${iso(at)} "${name}"` });
  return {
    ...services,
    skills: owner.skills.map(({ name }) => name),
    async play(next: Tick) {
      current = next;
      for (const [index, { watchedAt }] of plan.merges.entries())
        if (watchedAt === next.at)
          await runCommand(await open('write'), 'watch add', { target: `acme/app#${index + 1}`, yes: true });
      await Promise.all(Array.from({ length: next.copies }, async () => tick(await open('schedule'))));
    },
    inbox: async () => (await runCommand(await open('preview'), 'inbox', {})).json as Letter[],
  };
}

export async function soakYear({ seed, short, folder, program }: Order): Promise<Figure[]> {
  const stretch = short ? SHORT_STRETCH : WHOLE_YEAR;
  const plan = makePlan(seed, stretch);
  const home = join(folder, 'home');
  const life = await moveIn(home, plan, program);
  try {
    for (const next of plan.ticks) await life.play(next);
    const succeeded = readActivity(home, {}).filter(({ outcome }) => outcome === 'ok');
    const ran = new Set(succeeded.map(({ skill }) => skill));
    return [
      counted('Days', stretch.days),
      ...coverageOf(plan, short ? 3 : ROUTE.length),
      counted('Skills switched on', life.skills.length),
      none(
        'Skills that never succeeded',
        life.skills.filter((name) => !ran.has(name)),
      ),
      ...judgeYear(plan, await life.inbox(), life.receipts),
    ];
  } finally {
    life.close();
  }
}
