import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Made-up data for one skill, for the demo or the benchmark. */
export interface Fixture {
  /** Top-level lines for config.yaml. */
  config: string;
  /** Stops any loopback server that it started. */
  close?(): void;
}

export async function serveOnLoopback(answer: RequestListener): Promise<{ url: string; close(): void }> {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
