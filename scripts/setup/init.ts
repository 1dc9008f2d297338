// `daybell init`: writes the configuration and secrets, then proves that they work.

import { randomBytes } from 'node:crypto';
import { UsageError } from '../../rules/errors.ts';
import { askYes } from '../../skills/_kit/prompts.ts';
import { TELEGRAM_TOKEN } from '../../skills/_kit/telegram.ts';
import { ConfigDraft, editConfig } from '../../state/config/edit.ts';
import { createHome } from '../../state/create-home.ts';
import { Secrets } from '../../state/secrets.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import type { Invocation } from '../commands/invocation.ts';
import { perform } from '../commands/perform.ts';
import { run } from '../commands/running.ts';
import { doctor } from '../doctor/commands.ts';
import { print, warn } from '../runner/output.ts';
import { schemaFor } from '../runner/session.ts';
import { install } from '../service/commands.ts';
import { type Answers, answersFromFlags, type InitFlags } from './answers.ts';
import { findChat } from './find-chat.ts';
import { askAnswers } from './wizard.ts';

const NTFY_TOPIC = 'DAYBELL_NTFY_TOPIC';

type Say = (text: string) => void;

function chatOf(
  home: string,
  { chatId, baseUrl }: NonNullable<Answers['telegram']>,
  isAsking: boolean,
  say: Say,
): Promise<string> | string {
  const secrets = new Secrets(home);
  const base = baseUrl ?? ConfigDraft.of(home).get('channels', 'telegram', 'base_url');
  const api = { token: secrets.get(TELEGRAM_TOKEN) ?? '', baseUrl: base?.replace(/\/+$/, ''), secrets };
  return (
    chatId ??
    findChat(api, say, async (name) => !isAsking || askYes(`${name} has written to this bot. Is that you?`))
  );
}

async function shareTopic(home: string, isAsking: boolean, say: Say): Promise<void> {
  const known = ConfigDraft.of(home).get('channels', 'ntfy', 'topic');
  // On a public server, a topic's name is all that keeps it private.
  const topic = known ?? new Secrets(home).get(NTFY_TOPIC) ?? `daybell-${randomBytes(9).toString('hex')}`;
  if (!known) await saveSecret(home, NTFY_TOPIC, topic);
  // A script's output may be logged.
  say(
    `In the ntfy app, subscribe to the topic ${isAsking ? topic : `that is in ${known ? 'config.yaml' : 'secrets.env'}.`}`,
  );
  if (isAsking) await askYes('Ready for a test message?');
}

async function apply(home: string, answers: Answers, isAsking: boolean, say: Say): Promise<void> {
  const { zone, calendar, caldav, telegram, ntfy } = answers;
  for (const [name, value] of Object.entries(answers.secrets)) await saveSecret(home, name, value);
  const chatId = telegram && (await chatOf(home, telegram, isAsking, say));
  if (ntfy) await shareTopic(home, isAsking, say);

  await editConfig(home, schemaFor(), (draft) => {
    if (zone) draft.set(['home_zone'], zone);
    if (calendar) draft.add('calendars', calendar, [{ folder: 'calendars' }]);
    if (caldav) draft.add('caldav', caldav);
    if (chatId) draft.set(['channels', 'telegram', 'chat_id'], chatId);
    if (ntfy) draft.open(['channels', 'ntfy']);
    for (const [name, channel] of Object.entries({ telegram, ntfy })) {
      if (channel?.baseUrl) draft.set(['channels', name, 'base_url'], channel.baseUrl);
    }
  });
}

export async function init(invocation: Invocation, flags: InitFlags): Promise<number> {
  const { home, json } = invocation;
  const secrets = new Secrets(home);
  const given = answersFromFlags(flags, secrets);
  if (!given && !process.stdin.isTTY)
    throw new UsageError('There is no terminal to ask in. Give flags instead: see `daybell init --help`.');
  createHome(home);
  const answers =
    given ??
    (await askAnswers(
      invocation,
      ConfigDraft.of(home).get('home_zone') ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
    ));
  await apply(home, answers, !given, json ? warn : print);

  const checked = await perform(doctor, { send: true }, invocation);
  if (given || checked !== 0) return checked;
  if (await askYes('Send today’s brief now?')) await perform(run, { skill: 'morning-brief' }, invocation);
  if (await askYes('Keep Daybell running from now on, as a service?'))
    return perform(install, {}, invocation);
  print('Run `daybell start`, or `daybell service install`, when you want it running.');
  return 0;
}
