// Chat against a loopback Bot API: how long each command takes, and what the idle daemon weighs with it.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { parse, stringify } from 'yaml';
import { SECOND } from '../../../rules/time.ts';
import { TELEGRAM_TOKEN } from '../../../skills/_kit/telegram.ts';
import { readText } from '../../../state/config/text.ts';
import { homePaths } from '../../../state/home.ts';
import { auditPath } from '../../../state/household/audit.ts';
import { TIERS_FILE } from '../../../state/household/document.ts';
import { saveSecret } from '../../../state/secrets-file.ts';
import { serveOnLoopback } from '../stand-ins/fixture.ts';
import { env, idleMemory, median } from './measure.ts';

const OWNER = 100001;
const PATIENCE = 60 * SECOND;

const COMMANDS = [
  '/help',
  '/status',
  '/brief',
  '/agenda',
  '/task',
  '/task Buy milk',
  '/note A quiet day',
  '/remind in 3 hours call the dentist',
  '/tz auto',
  '/watch',
  '/watchlist',
  '/reviews',
  '/tiers',
];

async function serveBot() {
  const events = new EventEmitter();
  let updates: { update_id: number; message: object }[] = [];
  let lastId = 0;
  const site = await serveOnLoopback(async (request, response) => {
    const asked = (await json(request)) as { offset?: number; reply_parameters?: { message_id: number } };
    let result: object = { message_id: 1, username: 'bench_bot' };
    if (request.url?.endsWith('/getUpdates')) {
      updates = updates.filter(({ update_id }) => update_id >= (asked.offset ?? 0));
      if (updates.length === 0) await once(events, 'update');
      result = updates;
    }
    response.end(JSON.stringify({ ok: true, result }));
    events.emit(`reply to ${asked.reply_parameters?.message_id}`);
  });
  /** Resolves on the first part of the reply. */
  const say = (text: string) => {
    const id = ++lastId;
    const people = { chat: { id: OWNER, type: 'private' }, from: { id: OWNER, is_bot: false } };
    updates.push({ update_id: id, message: { message_id: id, date: Date.now() / SECOND, text, ...people } });
    events.emit('update');
    return once(events, `reply to ${id}`, { signal: AbortSignal.timeout(PATIENCE) });
  };
  return { ...site, say };
}

/** On a copy of the home, with the stand-in as its only channel. */
async function withChat<Result>(
  original: string,
  measure: (home: string, say: (text: string) => Promise<unknown>) => Promise<Result>,
): Promise<Result> {
  const home = mkdtempSync(join(tmpdir(), 'daybell-bench-chat-'));
  const bot = await serveBot();
  try {
    cpSync(original, home, { recursive: true });
    const { config } = homePaths(home);
    const channels = { telegram: { chat_id: OWNER, base_url: bot.url } };
    writeFileSync(config, stringify({ ...parse(readText(config)), channels, chat: 'on' }));
    await saveSecret(home, TELEGRAM_TOKEN, '1:bench');
    // With no tiers, the bot's own chat has every tool.
    rmSync(join(home, TIERS_FILE), { force: true });
    const result = await measure(home, bot.say);
    if (!/"allowed","session":"telegram-/.test(readText(auditPath(home))))
      throw new Error('The gate refused the commands that were timed.');
    return result;
  } finally {
    bot.close();
    rmSync(home, { recursive: true, force: true });
  }
}

/** Median milliseconds from a message's arrival at the Bot API to its reply's, by command. */
export function timeChatCommands(
  program: string,
  original: string,
  { rounds = 5, now }: { rounds?: number; now?: string } = {},
): Promise<Record<string, number>> {
  return withChat(original, async (home, say) => {
    const args = [program, 'chat', '--home', home, ...(now ? ['--now', now] : [])];
    const poller = spawn(process.execPath, args, { env, stdio: 'ignore' });
    const ended = once(poller, 'exit');
    try {
      const medians: Record<string, number> = {};
      for (const command of COMMANDS) {
        // The first time warms the caches.
        await say(command);
        const times: number[] = [];
        for (let round = 0; round < rounds; round++) {
          const started = performance.now();
          await say(command);
          times.push(performance.now() - started);
        }
        medians[command] = median(times);
      }
      return medians;
    } finally {
      poller.kill();
      await ended;
    }
  });
}

/** The resident MiB of an idle bare Node, and of the daemon with its poller, which has answered a command. */
export function idleMemoryWithChat(
  program: string,
  original: string,
  wait: number,
): Promise<{ node: number; daemon: number }> {
  return withChat(original, async (home, say) => {
    const bare = ['-e', 'setInterval(() => {}, 1e6)'];
    const [[node = 0, daemon = 0]] = await Promise.all([
      idleMemory([bare, [program, 'start', '--home', home]], wait),
      say('/status'),
    ]);
    return { node, daemon };
  });
}
