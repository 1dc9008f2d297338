// Every command, chat command, MCP tool and dashboard page, on a new home and on a large old one.

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { iso, MINUTE } from '../../../rules/time.ts';
import { fixedWords } from '../../../rules/wording.ts';
import { commandsFor } from '../../../scripts/cli/commands.ts';
import { homePaths } from '../../../state/home.ts';
import { fillHome } from './busy-home.ts';
import { timeChatCommands } from './chat.ts';
import { timeDashboard } from './dashboard.ts';
import { command, DAYBELL, keepState, MORNING } from './homes.ts';
import { node, type Trial, timeAll } from './measure.ts';
import { compare } from './report.ts';
import { timeTools } from './tools.ts';

// These serve until they are stopped, need a browser, or change the machine.
const NOT_TIMED = /^(start|chat|mcp|dashboard|connect google|service (un)?install)$/;

/** In an order that works. `<name>` stands for an id from this home. */
const STORY =
  `tick; status; why morning-brief; agenda; run morning-brief --dry-run; inbox; inbox --last 3; activity;
  activity --json; activity --kind failure; simulate --from 2027-01-01 --to 2027-12-31; doctor; schema; task list;
  task add Milk; task done Milk; note Milk; dismiss disk; outbox list; outbox retry; outbox clear; trips list;
  trips snooze <trip>; trips resolve <trip>; orders list; orders snooze <order>; orders ack <order>; cfp list;
  cfp approve <call>; cfp sent <call>; cfp dismiss <call>; watchlist list; watchlist remove f1; watchlist add <feed>;
  watch list; watch show <watch>; watch pause <watch>; watch resume <watch>; watch cancel <watch>; watch add <pull> --yes;
  memory list; memory add Milk; memory confirm <guess>; memory correct <guess> Tea; memory forget <guess>; approvals list;
  approvals approve <request> --later; approvals revoke <request>; approvals ask <request>; approvals deny <request>;
  remind tomorrow 8am milk; reminders list; reminders cancel milk; tiers set mcp-x guest; tiers show; tiers forget mcp-x;
  reviews; skill list; pet show; pet check-in; pet sync; pet lineage; pet succession; pet export <copy>;
  pet transfer <bundle>; pet import <bundle>; pet reset; secret set extra; secret list; secret remove extra;
  service print --kind cron; tz set Asia/Tokyo; tz auto; tz locate 39.7 -105; init --yes; restore --yes; skill new extra; demo`.split(
    /;\s+/,
  );

async function storyIn(home: string): Promise<Record<string, Trial>> {
  const ask = async (words: string) => JSON.parse((await node(command(home, `${words} --json`).args)).stdout);
  const [[trip], [order], [call], [watch], facts, [request], pet] = await Promise.all(
    ['trips', 'orders', 'cfp', 'watch', 'memory', 'approvals', 'pet'].map(ask),
  );
  const { config, todo } = homePaths(home);
  const names: Record<string, string> = {
    trip: trip.id,
    order: order.id,
    call: call.id,
    feed: `${/check-watchlist: .*"(.*)"/.exec(readFileSync(config, 'utf8'))?.[1]}/feeds/1`,
    watch: watch.id,
    pull: watch.url,
    guess: facts.find(({ status }: { status: string }) => status === 'proposed').id,
    request: request.id,
    copy: `${home}.copy.json`,
    bundle: `${home}.bundle.json`,
  };
  const typed: Record<string, string> = {
    'pet transfer <bundle>': pet.species,
    'secret set extra': 'a-value',
  };
  const resetState = keepState(home);
  const tasks = readFileSync(todo);
  const reset = () => {
    resetState();
    writeFileSync(todo, tasks);
    for (const made of [`${names.copy}`, `${names.bundle}`, join(home, 'skills', 'extra')])
      rmSync(made, { recursive: true, force: true });
  };
  return Object.fromEntries(
    STORY.map((line, index) => {
      const words = line.replace(/<(\w+)>/, (_, name) => names[name] ?? '');
      return [line, { ...command(home, words, 1, index === 0 ? reset : undefined), typed: typed[line] }];
    }),
  );
}

async function timeHome(home: string, scale: 1 | 10): Promise<Record<string, number>> {
  const close = await fillHome(home, scale);
  const named = (prefix: string, times: object = {}) =>
    Object.fromEntries(Object.entries(times).map(([name, took]) => [`${prefix} ${name}`, took]));
  try {
    const story = await storyIn(home);
    const bare = { args: ['-e', ''] };
    const quick = await timeAll(21, { bare, tick: command(home, 'tick'), status: command(home, 'status') });
    const size = scale === 1 ? '' : ', three years on at ten times the size';
    compare(`status, every skill on${size}`, [quick.status, quick.bare], 'ms', 'Node', '≤ 2.5');
    compare(`tick, nothing due, every skill on${size}`, [quick.tick, quick.bare], 'ms', 'Node', '≤ 2.5');
    const commands = await timeAll(3, { 'node -e ""': bare, ...story });
    await story.tick?.prepare?.();
    return {
      ...commands,
      ...named('dashboard:', (await timeDashboard([home], 5))[0]),
      ...named('chat:', await timeChatCommands(DAYBELL, home, { rounds: 3, now: iso(MORNING + MINUTE) })),
      ...named('MCP:', await timeTools(DAYBELL, home, MORNING + MINUTE, 3)),
    };
  } finally {
    close();
  }
}

export async function benchInterfaces(work: string): Promise<string[][]> {
  const untimed = (await commandsFor())
    .map(({ usage }) => fixedWords(usage))
    .filter((name) => !NOT_TIMED.test(name) && !STORY.some((line) => `${line} `.startsWith(`${name} `)));
  if (untimed.length > 0) throw new Error(`Add these to the story: ${untimed.join(', ')}.`);
  const small = await timeHome(join(work, 'busy-new'), 1);
  const large = await timeHome(join(work, 'busy-old'), 10);
  return [
    ['Milliseconds', 'New home', 'Three years, ten times the size', 'Ratio'],
    ...Object.entries(small).map(([name, took]) => {
      const later = large[name] ?? Number.NaN;
      return [
        name.replace(/ (<|--from).*/, ''),
        took.toFixed(0),
        later.toFixed(0),
        (later / took).toFixed(1),
      ];
    }),
  ];
}
