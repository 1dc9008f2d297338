import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { TOKEN as GITHUB_TOKEN } from '../../skills/watch-prs/github.ts';
import { secret } from '../../state/config/services.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { sweep } from '../../state/sweep.ts';
import { operation, table } from './operation.ts';

const named = z.object({ name: secret });

/** The value is never an argument, which other users and the shell's history would see. */
export const setSecret = operation(named, async (session, { name }) => {
  const { home, secrets } = session;
  const { readSecretValue } = await import('../setup/prompts.ts');
  await saveSecret(home, name, await readSecretValue(name));
  await sweep(session.store, session.ownSkills);
  if (name === GITHUB_TOKEN) await (await import('./watches.ts')).recheckBlockedWatches(session);
  return {
    json: { name },
    text: () => `Saved ${name}.`,
    warnings: secrets.inEnvironment().has(name)
      ? [`${name} is also set in the environment, which wins.`]
      : [],
  };
});

export const removeSecret = operation(named, async ({ home, secrets }, { name }) => {
  if (!secrets.inFile().has(name))
    throw new UsageError('There is no secret of that name in secrets.env. See `daybell secret list`.');
  await saveSecret(home, name, null);
  return { json: { name }, text: () => `Removed ${name}.` };
});

export const listSecrets = operation(z.object({}), async ({ secrets }) => {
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
});
