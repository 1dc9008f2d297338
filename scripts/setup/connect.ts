import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { command } from '../../skills/_kit/command.ts';
import { CLIENT_SECRET } from '../../skills/_kit/google/oauth.ts';
import { flag, option } from '../../skills/_kit/inputs.ts';
import { resolveSource } from '../../state/home.ts';
import { decode, MIB, readBytes } from '../../state/read-file.ts';
import { warn } from '../runner/output.ts';
import type { Session } from '../runner/session.ts';
import { connectGoogle } from './connect-google.ts';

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

export const google = command({
  usage: 'connect google',
  summary: 'let Daybell read Google Calendar and Google Tasks',
  example: 'connect google --client-file ~/Downloads/client_secret.json',
  changes: 'adds',
  input: z.object({
    clientFile: option('path', 'the JSON file of your Desktop app client'),
    clientId: option('id', 'or its id, with DAYBELL_GOOGLE_CLIENT_SECRET'),
    noBrowser: flag('only print the address'),
  }),
  async run(session: Session, { noBrowser, ...given }) {
    const { home, settings, secrets, clock } = session;
    const client = given.clientFile ? readClient(given.clientFile) : undefined;
    const id = client?.client_id ?? given.clientId ?? settings.google?.client_id;
    if (!id)
      throw new UsageError(
        'Give the client that you downloaded from Google with --client-file. docs/google.md has the steps.',
      );
    const isAnotherClient = !!settings.google && settings.google.client_id !== id;
    const mustAsk = !client && process.stdin.isTTY && (isAnotherClient || !secrets.get(CLIENT_SECRET));
    const clientSecret = mustAsk
      ? await (await import('../../skills/_kit/prompts.ts')).askHidden('The client’s secret')
      : client?.client_secret;

    const connected = await connectGoogle({
      home,
      options: { ...settings.google, client_id: id },
      secrets,
      clientSecret,
      clock,
      say: warn,
      input: process.stdin,
      openBrowser: !noBrowser,
    });
    const { access_ends: ends } = connected;
    const lines = ['Google is connected. `daybell doctor` shows what it can read.'];
    if (ends)
      lines.push(
        `Google will end this access on ${formatMoment(Date.parse(ends), await session.zone(clock()))}, ` +
          'as it does while an app is in Testing. Daybell will warn you two days before.',
        'To make it last, publish the app and connect again. docs/google.md has the steps.',
      );
    return { json: connected, text: () => lines.join('\n') };
  },
});

export const summary = 'give Daybell read access to an account';
export default [google];
