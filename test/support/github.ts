import { SKILLS } from '../../scripts/runner/built-in.ts';
import { serveGitHub } from '../tools/stand-ins/github.ts';
import { addWatch, listWatches, run } from './commands.ts';
import { MINUTE, makeWorld } from './world.ts';

export const TOKEN = 'ghp_0123456789abcdefghijklmnopqrstuvwxyz';
export const START = Date.parse('2027-01-04T10:00Z');
export const urlOf = (number) => `https://github.com/acme/app/pull/${number}`;

// The tick needs these by name. Leaving their schedules and the other skills out keeps long stories quick.
const NEEDED = /^(heartbeat|tz-sync|check-calendar|deliver|watch-prs)$/;
const FEW_SKILLS = SKILLS.filter(({ name }) => NEEDED.test(name)).map((skill) =>
  /deliver|watch-prs/.test(skill.name) ? skill : { ...skill, schedule: undefined, isWanted: undefined },
);

/** A home and a GitHub with acme/app#7 open. Times are minutes after START. */
export async function watchingWorld(t, { token = TOKEN, config = '', skills = FEW_SKILLS } = {}) {
  let now = START;
  const github = await serveGitHub({ token: TOKEN, clock: () => now });
  t.teardown(github.close);
  const world = makeWorld(t, {
    skills,
    config: `github: { base_url: "${github.url}" }\n${config}`,
    files: token ? { 'secrets.env': `DAYBELL_GITHUB_TOKEN=${token}\n` } : {},
  });
  const repository = github.repository('acme/app');
  const at = (minute) => (now = minute === undefined ? now : START + minute * MINUTE);
  let heard = 0;
  const story = {
    world,
    github,
    repository,
    pull: repository.open(7),
    require: (...names) =>
      repository.protection.set(
        'main',
        names.map((context) => ({ context })),
      ),
    do: (operation, input, minute) => world.do(operation, input, at(minute)),
    add: async (input, minute) =>
      (await story.do(addWatch, { target: urlOf(7), yes: true, ...input }, minute)).json,
    byHand: (minute) => story.do(run, { skill: 'watch-prs' }, minute),
    /** Resolves to the requests that it made. */
    async tick(minute) {
      const before = github.requests.length;
      await world.tick(at(minute));
      return github.requests.slice(before);
    },
    /** Ticks every `step` minutes, and resolves to the minutes at which GitHub was asked. */
    async polls(from, to, step = 1) {
      const minutes = [];
      for (let minute = from; minute <= to; minute += step)
        if ((await story.tick(minute)).length > 0) minutes.push(minute);
      return minutes;
    },
    list: async () => (await world.ask(listWatches, {})).json,
    watch: async (id = 'app-7') => (await story.list()).find((watch) => watch.id === id),
    /** The messages since it was last asked. */
    async news() {
      const fresh = (await world.texts('watch-prs')).slice(heard);
      heard += fresh.length;
      return fresh;
    },
    events: () => world.activity('watch-prs').flatMap(({ events = [] }) => events),
  };
  return story;
}
