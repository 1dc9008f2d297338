import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { table } from '../../rules/wording.ts';
import { command } from '../../skills/_kit/command.ts';
import { secret } from '../../state/config/services.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { sweep } from '../../state/sweep.ts';
import { STATE_FILES } from '../runner/built-in.ts';
import { callHooks } from '../runner/hooks.ts';
import type { Session } from '../runner/session.ts';

const named = z.object({ name: secret });

/** The value is never an argument, which other users and the shell's history would see. */
export const setSecret = command({
  usage: 'secret set <name>',
  summary: 'save a secret, typed unseen or piped in',
  example: 'secret set DAYBELL_TELEGRAM_TOKEN',
  changes: 'adds',
  whenConfigIsBroken: 'warn',
  input: named,
  async run(session: Session, { name }) {
    const { home, secrets } = session;
    const { readSecretValue } = await import('../../skills/_kit/prompts.ts');
    await saveSecret(home, name, await readSecretValue(name));
    await sweep(session.store, STATE_FILES, session.ownSkills);
    await callHooks(session, 'onSecret', name);
    return {
      json: { name },
      text: () => `Saved ${name}.`,
      warnings: secrets.inEnvironment().has(name)
        ? [`${name} is also set in the environment, which wins.`]
        : [],
    };
  },
});

export const removeSecret = command({
  usage: 'secret remove <name>',
  summary: 'remove a secret',
  example: 'secret remove DAYBELL_NTFY_TOKEN',
  changes: 'removes',
  whenConfigIsBroken: 'warn',
  input: named,
  async run({ home, secrets }: Session, { name }) {
    if (!secrets.inFile().has(name))
      throw new UsageError('There is no secret of that name in secrets.env. See `daybell secret list`.');
    await saveSecret(home, name, null);
    return { json: { name }, text: () => `Removed ${name}.` };
  },
});

export const listSecrets = command({
  usage: 'secret list',
  summary: 'list the secrets’ names',
  whenConfigIsBroken: 'warn',
  async run({ secrets }: Session) {
    const inEnvironment = secrets.inEnvironment();
    const names = [...new Set([...secrets.inFile().keys(), ...inEnvironment.keys()])].sort();
    const entries = names.map((name) => ({
      name,
      source: inEnvironment.has(name) ? 'environment' : 'secrets.env',
    }));
    return {
      json: entries,
      text: () => table(entries.map(({ name, source }) => [name, source])) || 'No secrets are set.',
      warnings: secrets
        .strayLines()
        .map((line) => `secrets.env, line ${line}: this is not DAYBELL_NAME=value, so it is ignored.`),
    };
  },
});

export const summary = 'keep tokens, passwords and secret URLs';
export default [setSecret, listSecrets, removeSecret];
