// A loopback stand-in for developers.events and confs.tech.

import { wallOf } from '../../../rules/time.ts';
import { serveOnLoopback } from './fixture.ts';

export interface Conference {
  name: string;
  city: string;
  country: string;
  starts: string;
  deadline: string;
}

const siteOf = (name: string) => `https://${name.toLowerCase().replace(/\W+/g, '-')}.example`;

export function onDevelopersEvents({ name, city, country, starts, deadline }: Conference) {
  const hyperlink = siteOf(name);
  return {
    link: `${hyperlink}/cfp`,
    until: deadline,
    untilDate: wallOf(deadline),
    conf: { name, date: [wallOf(starts)], hyperlink, status: 'open', location: `${city} (${country})` },
  };
}

export function onConfsTech({ name, city, country, starts, deadline }: Conference) {
  const url = siteOf(name);
  const dates = { startDate: starts, endDate: starts, cfpEndDate: deadline };
  return { name, url, ...dates, city, country, online: false, locales: 'EN', cfpUrl: `${url}/cfp` };
}

export function topicPath(year: string, topic: string): string {
  return `/tech-conferences/conference-data/main/conferences/${year}/${topic}.json`;
}

/** `files` is by path. Any other path is a 404. */
export function serveFeeds(files: Record<string, object[]>) {
  const bodies = new Map(Object.entries(files).map(([path, entries]) => [path, JSON.stringify(entries)]));
  return serveOnLoopback(({ url = '' }, response) =>
    response.writeHead(bodies.has(url) ? 200 : 404).end(bodies.get(url)),
  );
}
