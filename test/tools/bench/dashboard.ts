// Times the dashboard's pages, each to its last byte, through the real process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { command } from './homes.ts';
import { env, median } from './measure.ts';

const PAGES = { overview: '', contract: 'contract' };
const WARM_UP_ROUNDS = 3;

export type PageTimes = Record<keyof typeof PAGES, number>;

async function visit(home: string) {
  const { args } = command(home, 'dashboard --port 0 --json');
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    const { url } = JSON.parse(line);
    const { headers } = await fetch(url, { redirect: 'manual' });
    const cookie = headers.get('set-cookie')?.split(';')[0] ?? '';
    return {
      async time(path: string): Promise<number> {
        const started = performance.now();
        const reply = await fetch(new URL(headers.get('location') + path, url), { headers: { cookie } });
        await reply.text();
        if (!reply.ok) throw new Error(`The dashboard answered ${reply.status} for "${path}".`);
        return performance.now() - started;
      },
      stop: () => child.kill() && ended,
    };
  }
  throw new Error('The dashboard did not start.');
}

/** Each home's median milliseconds. The homes take turns, so a change in the machine's pace affects them alike. */
export async function timeDashboard(homes: readonly string[], rounds = 21): Promise<PageTimes[]> {
  const visits = await Promise.all(homes.map(visit));
  const times = visits.map(() => ({ overview: [] as number[], contract: [] as number[] }));
  try {
    for (let round = -WARM_UP_ROUNDS; round < rounds; round++)
      for (const page of ['overview', 'contract'] as const)
        for (const [index, { time }] of visits.entries()) times[index]?.[page].push(await time(PAGES[page]));
  } finally {
    await Promise.all(visits.map(({ stop }) => stop()));
  }
  const warm = (all: number[]) => median(all.slice(WARM_UP_ROUNDS));
  return times.map(({ overview, contract }) => ({ overview: warm(overview), contract: warm(contract) }));
}
