// Lets each skill put its own sample data in the demo's home.

import { once } from 'node:events';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { homePaths, PRIVATE_FOLDER } from '../../state/home.ts';
import { callHooks } from '../runner/hooks.ts';
import type { Session } from '../runner/session.ts';

async function listen(answer: RequestListener): Promise<string> {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function addSkillSamples(
  session: Session,
  date: (day: number) => string,
  host = listen,
): Promise<void> {
  const serve = (bodies: Record<string, string | object>) =>
    host(({ url = '' }, response) => {
      const body = bodies[url.replace(/\?.*/, '')];
      response.writeHead(body ? 200 : 404).end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  const write = (name: string, text: string) => {
    const path = join(session.home, name);
    mkdirSync(dirname(path), PRIVATE_FOLDER);
    writeFileSync(path, text);
  };
  const sections = await callHooks(session, 'demo', { date, write, serve });
  appendFileSync(homePaths(session.home).config, `${sections.join('\n')}\n`);
}
