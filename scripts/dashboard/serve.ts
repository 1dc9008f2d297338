// Listens on loopback until it is stopped.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { codeOf, UsageError } from '../../rules/errors.ts';
import { hostOptions } from '../commands/host-options.ts';
import type { Invocation } from '../commands/invocation.ts';
import { stopSignal } from '../commands/stop-signal.ts';
import { print, warn } from '../runner/output.ts';
import { openSession } from '../runner/session.ts';
import { dashboardApp } from './app.ts';
import { newKeys } from './guard.ts';
import type { OpenSession } from './readings.ts';

const USUAL_PORT = 8411;

async function listen(server: Server, asked: number | undefined): Promise<number> {
  try {
    await once(server.listen(asked ?? USUAL_PORT, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (asked === undefined) return listen(server, 0);
    const fault = codeOf(error) === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${codeOf(error)})`;
    throw new UsageError(`Port ${asked} ${fault}. Choose another, or leave out --port to get a free one.`);
  }
}

export async function serveDashboard(invocation: Invocation, askedPort?: number): Promise<number> {
  const { home, json } = invocation;
  if (invocation.isHomeNamed && !existsSync(home)) warn(`The home ${home} does not exist yet.`);
  const signal = stopSignal();
  const stopped = once(signal, 'abort');
  const open: OpenSession = (mode) => openSession({ ...hostOptions(invocation, signal), mode });

  const server = createServer();
  const port = await listen(server, askedPort);
  const keys = newKeys();
  const app = dashboardApp(open, keys, port);
  // Commands fetch calendars, so they need Node's own Request and Response left in place.
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const url = `http://127.0.0.1:${port}/?token=${keys.token}`;
  print(json ? JSON.stringify({ url, port }) : url);
  if (!json) warn('Open that link on this machine, and keep it to yourself. Ctrl-C stops the dashboard.');
  await stopped;
  server.close().closeAllConnections();
  return 0;
}
