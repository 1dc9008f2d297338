import { addDays, dateOfWall } from '../../../../rules/time.ts';
import { onConfsTech, onDevelopersEvents, serveFeeds, topicPath } from '../../stand-ins/cfp-feeds.ts';
import type { Fixture } from '../../stand-ins/fixture.ts';
import { MORNING } from '../homes.ts';
import { seededRandom } from '../random.ts';

const TOPICS = ['Java', 'DevOps', 'Data', 'Rust', 'Security', 'Python'];
const PLACES = [
  ['Berlin', 'Germany'],
  ['Kraków', 'Poland'],
  ['London', 'UK'],
  ['Denver, CO', 'USA'],
  ['Tokyo', 'Japan'],
] as const;

/** Most of developers.events is past years. Half of its upcoming conferences are on confs.tech too. */
export async function workload(_home: string, scale: 1 | 10): Promise<Fixture & { size: string }> {
  const random = seededRandom(scale);
  const today = dateOfWall(MORNING);
  const conferences = Array.from({ length: 3000 * scale }, (_, index) => {
    const topic = TOPICS[random(TOPICS.length)] ?? '';
    const [city, country] = PLACES[random(PLACES.length)] ?? PLACES[0];
    const deadline = addDays(today, 150 - random(1500));
    const starts = addDays(deadline, 60 + random(90));
    return { name: `${topic} Summit ${index.toString(36)}`, topic, city, country, starts, deadline };
  });

  const files: Record<string, object[]> = { '/all-cfps.json': conferences.map(onDevelopersEvents) };
  for (const conference of conferences.filter(({ starts }) => starts >= today && random(2) === 0)) {
    const path = topicPath(conference.starts.slice(0, 4), conference.topic.toLowerCase());
    files[path] ??= [];
    files[path].push(onConfsTech(conference));
  }
  const { url, close } = await serveFeeds(files);
  return {
    config: `check-cfps: { topics: [java, devops, data], regions: [Europe, USA], exclude_regions: [London], base_url: "${url}" }\n`,
    size: `${conferences.length.toLocaleString('en-US')} calls`,
    close,
  };
}
