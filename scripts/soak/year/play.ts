// Plays the plan through the real runner, store and outbox, with the skills hosted in this process.
import { join } from 'node:path';
import { iso } from '../../../rules/time.ts';
import { SKILLS } from '../../../skills/index.ts';
import { readActivity } from '../../../state/activity.ts';
import { inbox } from '../../operations/history.ts';
import { addMemory } from '../../operations/memory.ts';
import { checkInPet } from '../../operations/pet.ts';
import { addReminder } from '../../operations/reminders.ts';
import { addToWatchlist } from '../../operations/watchlist.ts';
import { hostJob } from '../../runner/host.ts';
import type { StartHost } from '../../runner/job.ts';
import { tick } from '../../runner/tick.ts';
import { openSession, type SessionOptions } from '../../session.ts';
import { counted, type Figure, none, type Order } from '../figure.ts';
import { judgeYear } from '../oracle/year.ts';
import type { Letter } from '../receiver.ts';
import { coverageOf } from './coverage.ts';
import { makePlan, type Plan, type Tick } from './plan.ts';
import { ROUTE, SHORT_STRETCH, WHOLE_YEAR } from './route.ts';
import { furnish } from './services.ts';

/** Each dies with its message queued, and before it can change the state that would stop a second. */
const DYING_AFTER_A_MESSAGE: typeof SKILLS = SKILLS.map((skill) => ({
  ...skill,
  async load() {
    const { run } = await skill.load();
    const die = () => Promise.reject(new Error('its process died.'));
    return { run: (context) => run({ ...context, send: (message) => context.send(message).then(die) }) };
  },
}));

function hostsAt({ crash }: Tick): StartHost {
  const skills = crash === 'after a message' ? DYING_AFTER_A_MESSAGE : SKILLS;
  return () => ({
    dismiss() {},
    async run(job) {
      const result = crash === 'at its start' ? undefined : await hostJob(skills, structuredClone(job));
      return result && crash !== 'at its end'
        ? result
        : { outcome: 'killed', detail: 'its process died.', sent: [] };
    },
  });
}

/** Furnishes a home, and gives the means to live in it. */
export async function moveIn(home: string, plan: Plan) {
  let current: Tick = { at: plan.from, clock: plan.from, down: {}, copies: 1 };
  const services = await furnish(home, plan, () => current);
  const open = (mode: SessionOptions['mode']) =>
    openSession({ home, mode, startHost: hostsAt(current), clock: () => current.clock });
  const owner = await open('write');
  await addToWatchlist(owner, { title: services.feed });
  await addMemory(owner, { text: 'I prefer an aisle seat' });
  await checkInPet(owner, {});
  for (const { name, at } of plan.errands) await addReminder(owner, { text: `${iso(at)} "${name}"` });
  return {
    ...services,
    async play(next: Tick) {
      current = next;
      await Promise.all(Array.from({ length: next.copies }, async () => tick(await open('schedule'))));
    },
    inbox: async () => (await inbox(await open('preview'), {})).json as Letter[],
  };
}

export async function soakYear({ seed, short, folder }: Order): Promise<Figure[]> {
  const stretch = short ? SHORT_STRETCH : WHOLE_YEAR;
  const plan = makePlan(seed, stretch);
  const home = join(folder, 'home');
  const life = await moveIn(home, plan);
  try {
    for (const next of plan.ticks) await life.play(next);
    const succeeded = readActivity(home, {}).filter(({ outcome }) => outcome === 'ok');
    const ran = new Set(succeeded.map(({ skill }) => skill));
    return [
      counted('Days', stretch.days),
      ...coverageOf(plan, short ? 3 : ROUTE.length),
      counted('Skills that ran', ran.size),
      none(
        'Skills that never succeeded',
        SKILLS.map(({ name }) => name).filter((name) => !ran.has(name)),
      ),
      ...judgeYear(plan, await life.inbox(), life.receipts),
    ];
  } finally {
    life.close();
  }
}
