// The real runner, store and skills on a real home. The clock is set by hand, and skills run in this
// process so that a test can play days in a moment.

import { SKILLS } from '../../scripts/runner/built-in.ts';
import { hostJob } from '../../scripts/runner/host.ts';
import { openSession } from '../../scripts/runner/session.ts';
import { tick } from '../../scripts/runner/tick.ts';
import { readActivity } from '../../state/activity.ts';
import { inbox } from './commands.ts';
import { makeHome } from './home.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The built-in skills, with one's `run` wrapped. */
export function skillsWith(name, wrap) {
  const wrapped = (skill) => async () => {
    const { run } = await skill.load();
    return { run: (context) => wrap(context, run) };
  };
  return SKILLS.map((skill) => (skill.name === name ? { ...skill, load: wrapped(skill) } : skill));
}

export function makeWorld(t, { skills = SKILLS, ...options } = {}) {
  const home = makeHome(t, options);
  let now = 0;
  const startHost = () => ({ run: (job) => hostJob(skills, structuredClone(job)), dismiss() {} });
  const open = (mode, at = now) => {
    now = new Date(at).getTime();
    return openSession({ home: home.path, mode, skills, startHost, clock: () => now });
  };
  const world = {
    ...home,
    tick: async (at) => tick(await open('schedule', at)),
    async tickEvery(step, from, to) {
      for (let at = new Date(from).getTime(); at <= new Date(to).getTime(); at += step) await world.tick(at);
    },
    do: async (operation, input, at) => operation(await open('write', at), input),
    ask: async (operation, input, at) => operation(await open('preview', at), input),
    async messages(skill) {
      const { json } = await world.ask(inbox, {});
      return json.filter((message) => !skill || message.skill === skill);
    },
    texts: async (skill) => (await world.messages(skill)).map(({ text }) => text),
    activity: (skill) => readActivity(home.path, { skill }),
    /** When each successful run started, by occurrence. */
    runs: (skill) =>
      world
        .activity(skill)
        .filter(({ outcome }) => outcome === 'ok')
        .map((run) => [run.occurrence, run.started_at]),
  };
  return world;
}
