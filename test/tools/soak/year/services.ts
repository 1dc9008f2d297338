// A home with every skill on, and the loopback services that it talks to.

import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { request as forward, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { addDays, dateOfWall, iso } from '../../../../rules/time.ts';
import { hostOptions } from '../../../../scripts/commands/host-options.ts';
import { addSkillSamples } from '../../../../scripts/demo/stage.ts';
import { openSession } from '../../../../scripts/runner/session.ts';
import { createHome } from '../../../../state/create-home.ts';
import { homePaths } from '../../../../state/home.ts';
import { fleet } from '../../bench/vehicles.ts';
import { type Fixture, serveOnLoopback } from '../../stand-ins/fixture.ts';
import { serveReceiver } from '../receiver.ts';
import { calendarOf, feedOf, gitHubAt } from './answers.ts';
import { CHORE_HOUR, type Plan, QUIET_HOURS, type Service, type Tick } from './plan.ts';
import { HOME_ZONE } from './route.ts';

export const NO_DISK_ALERTS = 'heartbeat: { disk_warn_percent: 101, disk_critical_percent: 101 }\n';

const OWN_SKILL = `import { defineSkill } from 'daybell';
export const manifest = defineSkill({ name: 'plants', schedule: { at: '${CHORE_HOUR}:00' } });
export async function run({ send, runKey, scheduled }) {
  await send({ key: runKey, text: 'Water the plants on ' + scheduled.occurrence });
  return { summary: 'Asked.' };
}
`;

/** The services answer as they would at the tick that `current` gives. */
export async function furnish(home: string, plan: Plan, current: () => Pick<Tick, 'at' | 'down'>) {
  const servers: Pick<Fixture, 'close'>[] = [];
  async function serve(service: Service, answer: RequestListener): Promise<string> {
    const server = await serveOnLoopback((request, response) => {
      const outage = current().down[service];
      if (!outage) answer(request, response);
      else if (outage === 'error') response.writeHead(503).end();
      else response.destroy();
    });
    servers.push(server);
    return server.url;
  }
  /** Puts a fixture's own server behind one that has outages. */
  async function unreliable(fixture: Fixture): Promise<string> {
    servers.push(fixture);
    const [behind] = /http:[^"]+/.exec(fixture.config) ?? [];
    if (!behind) return fixture.config;
    const front = await serve('others', ({ url, headers }, response) => {
      forward(behind + url, { headers, agent: false }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
      ).end();
    });
    return fixture.config.replace(behind, front);
  }

  createHome(home);
  const date = (day: number) => addDays(dateOfWall(plan.from), day);
  const vehicles = await unreliable(await fleet(home, 1));
  const receiver = await serveReceiver(() => ({ at: current().at, outage: current().down.channel }));
  servers.push(receiver);
  const ics = calendarOf(plan);
  const calendar = await serve('calendar', (_, response) => response.end(ics));
  const feed = await serve('others', (_, response) => response.end(feedOf(plan, current().at)));
  const github = await serve('others', ({ url = '' }, response) =>
    response.end(JSON.stringify(gitHubAt(plan, url, current().at))),
  );
  const stays = plan.stays.map(({ zone, from, to }) => ({ zone, from: iso(from), to: iso(to) }));

  const paths = homePaths(home);
  mkdirSync(join(home, 'skills', 'plants'), { recursive: true });
  writeFileSync(join(home, 'skills', 'plants', 'skill.mjs'), OWN_SKILL);
  appendFileSync(paths.secrets, 'DAYBELL_GITHUB_TOKEN=a-token-for-the-soak\n', { mode: 0o600 });
  writeFileSync(paths.todo, `Send the invoice due:${date(3)}\nFind a piano teacher\n`);
  writeFileSync(
    paths.config,
    `home_zone: ${HOME_ZONE}
quiet_hours: "${QUIET_HOURS.from}:00-${QUIET_HOURS.to}:00"
calendars: ["${calendar}/work.ics"]
travel: { itinerary: itinerary.ics, stays: ${JSON.stringify(stays)} }
github: { base_url: "${github}" }
review-queue: {}
commands: [{ name: bins, run: [echo, Put the bins out], cron: "0 19 * * 0,3" }]
backup:
${[NO_DISK_ALERTS, receiver.config, vehicles].join('')}`,
  );
  const options = hostOptions({ home, program: '', pretendNow: plan.from, json: false, isHomeNamed: true });
  await addSkillSamples(await openSession({ ...options, mode: 'write' }), date, (answer) =>
    serve('others', answer),
  );
  return {
    feed: `${feed}/releases.xml`,
    receipts: receiver.receipts,
    close() {
      for (const { close } of servers) close?.();
    },
  };
}
