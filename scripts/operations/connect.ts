import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { CLIENT_SECRET } from '../../skills/_kit/google/oauth.ts';
import { editConfig } from '../../state/config/edit.ts';
import { resolveSource } from '../../state/home.ts';
import { decode, MIB, readBytes } from '../../state/read-file.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { warn } from '../cli/output.ts';
import { schemaFor } from '../session.ts';
import { connectGoogle } from '../setup/connect-google.ts';
import { operation } from './operation.ts';

const clientFile = z.object({ installed: z.object({ client_id: z.string(), client_secret: z.string() }) });

function readClient(path: string): z.output<typeof clientFile>['installed'] {
  const bytes = readBytes(resolveSource('.', path), MIB);
  if (!bytes) throw new UsageError(`${path} does not exist.`);
  try {
    return clientFile.parse(JSON.parse(decode(bytes))).installed;
  } catch {
    throw new UsageError(
      `${path} is not the JSON file of a "Desktop app" client. Create one of that type, and download it.`,
    );
  }
}

const input = z.object({
  clientId: z.optional(z.string()),
  clientFile: z.optional(z.string()),
  browser: z.boolean(),
});

export const google = operation(input, async ({ home, settings, secrets }, { browser, ...given }) => {
  const client = given.clientFile ? readClient(given.clientFile) : undefined;
  const id = client?.client_id ?? given.clientId ?? settings.google?.client_id;
  if (!id)
    throw new UsageError(
      'Give the client that you downloaded from Google with --client-file. docs/google.md has the steps.',
    );
  if (client) await saveSecret(home, CLIENT_SECRET, client.client_secret);
  else if (!secrets.get(CLIENT_SECRET) && process.stdin.isTTY) {
    await saveSecret(
      home,
      CLIENT_SECRET,
      await (await import('../setup/prompts.ts')).askHidden('The client’s secret'),
    );
  }

  const options = { ...settings.google, client_id: id };
  const { scopes } = await connectGoogle({
    home,
    options,
    secrets,
    say: warn,
    input: process.stdin,
    openBrowser: browser,
  });
  // Only now, so that a failed attempt leaves no account that cannot be read.
  if (id !== settings.google?.client_id)
    await editConfig(home, schemaFor(), (draft) => draft.set(['google', 'client_id'], id));
  return { json: { scopes }, text: () => 'Google is connected. `daybell doctor` shows what it can read.' };
});
