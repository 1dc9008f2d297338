import { onConfsTech, onDevelopersEvents, topicPath } from '../tools/stand-ins/cfp-feeds.ts';
import { answerWith, serve } from './calendars.ts';
import { listCalls, run } from './commands.ts';
import { makeWorld } from './world.ts';

export const NOW = '2027-01-04T12:00Z';
export const ALL_CFPS = '/all-cfps.json';
export const JAVA = topicPath('2027', 'java');

const USUAL = { city: 'Berlin', country: 'Germany', starts: '2027-05-10', deadline: '2027-01-08' };

export function devEvent(name, { location, status, link, ...facts } = {}) {
  const entry = onDevelopersEvents({ name, ...USUAL, ...facts });
  const conf = { ...entry.conf, location: location ?? entry.conf.location, status };
  return { ...entry, link: link ?? entry.link, conf };
}

export const confsTech = (name, facts = {}) => onConfsTech({ name, ...USUAL, ...facts });

/** A home that follows a stand-in for both feeds. `files` holds entries or a handler, by path. */
export async function cfpWorld(t, files, { options = 'topics: java', config = '', zone } = {}) {
  const site = await serve(t, (request, response) => {
    const file = files[request.url] ?? answerWith(404);
    (Array.isArray(file) ? answerWith(200, JSON.stringify(file)) : file)(request, response);
  });
  const world = makeWorld(t, { zone });
  const choose = (lines) =>
    world.configure(`${config}\ncheck-cfps:\n  base_url: ${site.url}/\n  ${lines.replaceAll('\n', '\n  ')}`);
  choose(options);
  const list = async (at = NOW, all = false) => (await world.ask(listCalls, { all }, at)).json;
  return {
    ...world,
    site,
    choose,
    list,
    ids: async (at) => (await list(at)).map(({ id }) => id),
    refresh: (at = NOW) => world.do(run, { skill: 'check-cfps' }, at),
    async brief(at = NOW) {
      const text = (await world.ask(run, { skill: 'morning-brief' }, at)).text();
      const section = text.split('\n\n').find((part) => part.startsWith('Calls for papers')) ?? '';
      return section
        .split('\n')
        .slice(1)
        .map((line) => line.slice(2));
    },
  };
}
