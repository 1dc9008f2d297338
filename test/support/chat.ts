// The real poller, gate and operations in this process, on a clock that is set by hand.
import { Poller } from '../../scripts/chat/poller.ts';
import { Gate } from '../../scripts/gate/gate.ts';
import { SKILLS } from '../../scripts/runner/built-in.ts';
import { hostJob } from '../../scripts/runner/host.ts';
import { until } from './processes.ts';
import { serveTelegram } from './telegram.ts';
import { makeWorld } from './world.ts';

export const person = (id) => ({ id, type: 'private', first_name: 'Someone' });
export const from = (id) => ({ from: { id, is_bot: false } });

/** A home whose owner is 4242, and the stand-in that it uses. */
export async function chatHome(t, { config = '', files = {}, clock, ...options } = {}) {
  const bot = await serveTelegram(t, { clock });
  const channel = `channels: { telegram: { chat_id: ${bot.chatId}, base_url: "${bot.url}" } }`;
  const world = makeWorld(t, {
    ...options,
    config: `${channel}\nchat: on\n${config}`,
    files: { 'secrets.env': `DAYBELL_TELEGRAM_TOKEN=${bot.token}\n`, ...files },
  });
  const repliesTo = ({ message_id }) => bot.accepted.filter(({ answers }) => answers === message_id);
  const state = () => world.json('state/session-state.json');
  const isOwed = ({ message_id }) => state().owed.some(({ to }) => to.message === message_id);
  const replyTo = async (message) => {
    await until(`${message.text} is answered`, () => repliesTo(message).length > 0 && !isOwed(message));
    return repliesTo(message)
      .map(({ text }) => text)
      .join('\n');
  };
  return { bot, world, channel, state, repliesTo, replyTo, ask: (...said) => replyTo(bot.receive(...said)) };
}

export async function makeChat(t, options = {}) {
  const time = { now: Date.parse('2027-01-04T10:00Z') };
  const clock = () => time.now;
  const home = await chatHome(t, { ...options, clock });
  const startHost = () => ({ run: (job) => hostJob(SKILLS, structuredClone(job)), dismiss() {} });
  const shared = { home: home.world.path, startHost };
  const runCall = ({ caller, tool, input, now, asOf }) =>
    new Gate({ ...shared, clock: () => now }).call(caller, tool, input, asOf);
  const log = [];

  /** Returns what stops it. */
  function start() {
    const stopper = new AbortController();
    const { signal } = stopper;
    const ended = new Poller({
      ...shared,
      clock,
      signal,
      skew: 0,
      runCall,
      log: (line) => log.push(line),
    }).run();
    const stop = () => {
      stopper.abort();
      return ended;
    };
    t.teardown(stop);
    return stop;
  }
  /** Whatever was sent before has been dealt with, since messages are answered in order. */
  const caughtUp = () => home.ask('/help');
  return { ...home, time, log, start, caughtUp };
}
