// Gets the owner's consent to read Google Calendar and Tasks, and keeps the refresh token.
import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { messageOf } from '../../rules/errors.ts';
import { MINUTE } from '../../rules/time.ts';
import { SCOPES } from '../../skills/_kit/google/endpoints.ts';
import { beginConsent, REFRESH_TOKEN } from '../../skills/_kit/google/oauth.ts';
import { RECONNECT } from '../../skills/_kit/google/refusals.ts';
import type { GoogleOptions } from '../../state/config/services.ts';
import type { Secrets } from '../../state/secrets.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { awaitRedirect } from './loopback-redirect.ts';

export interface Connection {
  home: string;
  options: GoogleOptions;
  secrets: Secrets;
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

async function obtainGrant({ options, secrets, say, input, openBrowser, signal }: Connection) {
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
  const { refreshToken, scopes } = await consent.redeem(answer, redirectUri);
  if (!READS.some(({ api }) => scopes.includes(SCOPES[api])))
    throw new Error(`neither Calendar nor Tasks was allowed. ${RECONNECT} and tick their boxes`);
  if (!refreshToken) throw new Error('no refresh token came. Check that the client is a Desktop app');
  return { refreshToken, scopes };
}

/** A failure leaves any earlier grant in place. */
export async function connectGoogle(connection: Connection): Promise<{ scopes: string[] }> {
  const { home, options, secrets, say } = connection;
  const { refreshToken, scopes } = await obtainGrant(connection).catch((cause) => {
    throw new Error(`Google was not connected: ${messageOf(cause)}.`, { cause });
  });
  await saveSecret(home, REFRESH_TOKEN, refreshToken);

  for (const { api, key } of READS)
    if (!scopes.includes(SCOPES[api]) && options[key]?.length !== 0)
      say(`Google ${api} was not allowed. Connect again and tick its box, or set google.${key} to [].`);
  if (secrets.inEnvironment().has(REFRESH_TOKEN))
    say(`${REFRESH_TOKEN} is set in the environment, where it hides the new token. Unset it.`);
  return { scopes };
}
