// Gets the owner's consent to read Google Calendar and Tasks, and keeps the refresh token.

import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { messageOf } from '../../rules/errors.ts';
import { iso, MINUTE } from '../../rules/time.ts';
import { SCOPES } from '../../skills/_kit/google/endpoints.ts';
import { beginConsent, CLIENT_SECRET, REFRESH_TOKEN } from '../../skills/_kit/google/oauth.ts';
import { RECONNECT } from '../../skills/_kit/google/refusals.ts';
import { editConfig } from '../../state/config/edit.ts';
import type { GoogleOptions } from '../../state/config/services.ts';
import { Secrets } from '../../state/secrets.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { schemaFor } from '../runner/session.ts';
import { awaitRedirect } from './loopback-redirect.ts';

export interface Connection {
  home: string;
  options: GoogleOptions;
  secrets: Secrets;
  /** One that is not stored yet. */
  clientSecret?: string;
  clock?: () => number;
  say(text: string): void;
  /** The lines that the owner types. */
  input: Readable;
  openBrowser: boolean;
  signal?: AbortSignal;
}

const TIME_LIMIT = 10 * MINUTE;
const READS = [
  { api: 'Calendar', key: 'calendars' },
  { api: 'Tasks', key: 'task_lists' },
] as const;

function launchBrowser(url: string): void {
  spawn(process.platform === 'darwin' ? 'open' : 'xdg-open', [url], { stdio: 'ignore', detached: true })
    // The address is on the screen too.
    .on('error', () => {})
    .unref();
}

async function obtainGrant(connection: Connection) {
  const { home, options, clientSecret, say, input, openBrowser, signal } = connection;
  const secrets = clientSecret
    ? new Secrets(home, [], { [CLIENT_SECRET]: clientSecret })
    : connection.secrets;
  const consent = await beginConsent(options, secrets);
  const invite = (redirectUri: string) => {
    const url = consent.url(redirectUri);
    say(
      `Open this address, and let Daybell read your calendars and tasks:\n\n${url}\n\n` +
        'A browser on another machine will end on a page that fails to load.\n' +
        'Paste that page’s address here, and press Enter.',
    );
    if (openBrowser) launchBrowser(url);
  };
  const { state } = consent;
  const { answer, redirectUri } = await awaitRedirect({
    state,
    input,
    say,
    invite,
    timeLimit: TIME_LIMIT,
    signal,
  });
  const { refreshToken, scopes, lifetime } = await consent.redeem(answer, redirectUri);
  if (!READS.some(({ api }) => scopes.includes(SCOPES[api])))
    throw new Error(`neither Calendar nor Tasks was allowed. ${RECONNECT} and tick their boxes`);
  if (!refreshToken) throw new Error('no refresh token came. Check that the client is a Desktop app');
  return { refreshToken, scopes, lifetime };
}

function saveAccount(home: string, clientId: string, accessEnds: string | undefined): Promise<void> {
  return editConfig(home, schemaFor(), (draft) => {
    if (draft.get('google', 'client_id') !== clientId) draft.set(['google', 'client_id'], clientId);
    if (accessEnds) draft.set(['google', 'access_ends'], accessEnds);
    else if (draft.open(['google']).delete('access_ends')) draft.isEdited = true;
  });
}

/** Nothing is saved until consent has succeeded, so a failure leaves any earlier connection working. */
export async function connectGoogle(
  connection: Connection,
): Promise<{ scopes: string[]; access_ends?: string }> {
  const { home, options, secrets, clientSecret, say, clock = Date.now } = connection;
  const { refreshToken, scopes, lifetime } = await obtainGrant(connection).catch((cause) => {
    throw new Error(`Google was not connected: ${messageOf(cause)}.`, { cause });
  });
  const accessEnds = lifetime ? iso(clock() + lifetime) : undefined;
  // The configuration goes first, since only it can be refused as invalid.
  await saveAccount(home, options.client_id, accessEnds);
  if (clientSecret) await saveSecret(home, CLIENT_SECRET, clientSecret);
  await saveSecret(home, REFRESH_TOKEN, refreshToken);

  for (const { api, key } of READS)
    if (!scopes.includes(SCOPES[api]) && options[key]?.length !== 0)
      say(`Google ${api} was not allowed. Connect again and tick its box, or set google.${key} to [].`);
  for (const name of [CLIENT_SECRET, REFRESH_TOKEN]) {
    const [hiding, saved] = [secrets.inEnvironment().get(name), secrets.inFile().get(name)];
    if (hiding && saved && hiding !== saved)
      say(`${name} is set in the environment, where it hides the saved one. Unset it.`);
  }
  return { scopes, ...(accessEnds && { access_ends: accessEnds }) };
}
