// The far end of the webhook channel. It records what it took, and whether it said so.
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { serveOnLoopback } from '../stand-ins/fixture.ts';

export interface Letter {
  id: string;
  skill: string;
  created_at: string;
  text: string;
}

export interface Receipt extends Letter {
  at: number;
  acknowledged: boolean;
}

export const OUTAGES = ['error', 'busy', 'cut before', 'cut after'] as const;
/** A captive portal answers in the channel's place, with a page and one of these statuses. */
export const PORTALS = [302, 403, 200] as const;
export type Outage = (typeof OUTAGES)[number] | (typeof PORTALS)[number];

const SIGN_IN_PAGE = '<!DOCTYPE html><html><body><h1>Sign in to the hotel Wi-Fi</h1></body></html>';

export async function serveReceiver(moment: () => { at: number; outage?: Outage } = () => ({ at: 0 })) {
  const receipts: Receipt[] = [];
  const read = (request: IncomingMessage) => json(request).catch(() => {}) as Promise<Letter | undefined>;
  const { url, close } = await serveOnLoopback(async (request, response) => {
    const letter = await read(request);
    const { at, outage } = moment();
    if (letter && (!outage || outage === 'cut after'))
      receipts.push({ ...letter, at, acknowledged: !outage });
    if (outage === 'error') response.writeHead(503).end();
    else if (outage === 'busy') response.writeHead(429, { 'retry-after': '120' }).end();
    else if (typeof outage === 'number')
      response
        .writeHead(outage, { 'content-type': 'text/html', ...(outage === 302 && { location: '/sign-in' }) })
        .end(SIGN_IN_PAGE);
    else if (outage) response.destroy();
    else response.end();
  });
  return { receipts, close, config: `channels: { webhook: { url: "${url}" } }\n` };
}
