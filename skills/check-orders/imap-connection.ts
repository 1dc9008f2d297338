// A connection to the owner's IMAP server, on which every exchange has a time limit and a size cap.
import { ImapFlow } from 'imapflow';
import { codeOf, messageOf } from '../../rules/errors.ts';
import { SECOND } from '../../rules/time.ts';
import { quote } from '../../rules/wording.ts';
import { MIB } from '../../state/read-file.ts';
import type { Secrets } from '../../state/secrets.ts';
import { isLoopback } from '../_kit/http.ts';
import { prepareNetwork } from '../_kit/network.ts';
import { requireSecret } from '../_kit/service-error.ts';
import type { ImapOptions } from './manifest.ts';

const PASSWORD = 'DAYBELL_IMAP_PASSWORD';
const TIME_LIMIT = 40 * SECOND;
const RESPONSE_BYTES = 8 * MIB;

/** The port and the security, with their defaults. */
export function routeOf({ host, port, security }: Pick<ImapOptions, 'host' | 'port' | 'security'>) {
  if (security === 'none' && !isLoopback(host))
    throw new Error('the password would cross the network unencrypted. Set security to tls or starttls');
  const chosen = security ?? (port !== 993 && isLoopback(host) ? 'none' : port === 143 ? 'starttls' : 'tls');
  return { port: port ?? (chosen === 'tls' ? 993 : 143), security: chosen };
}

// The server's words are not quoted: they can repeat the password in base64.
function explain(error: unknown, { mailbox }: ImapOptions, offers: ReadonlySet<string>): string {
  const { authenticationFailed, mailboxMissing, responseStatus } = error as Record<string, unknown>;
  const takesPasswords = !offers.has('LOGINDISABLED') || offers.has('AUTH=PLAIN') || offers.has('AUTH=LOGIN');
  if (authenticationFailed && !takesPasswords)
    return offers.has('STARTTLS')
      ? 'the server allows no login without encryption (LOGINDISABLED). Set security to starttls'
      : 'the server has switched off password logins (LOGINDISABLED), as Outlook has, and Daybell cannot sign in with OAuth. Forward order mail to another mailbox, or use folder';
  if (authenticationFailed)
    return `the server refused the login. Check username, and run \`daybell secret set ${PASSWORD}\``;
  if (mailboxMissing) return `the server has no mailbox called ${quote(mailbox)}. Check mailbox`;
  if (responseStatus) return 'the server refused a request. If that lasts, check mailbox';
  const what = /TLS|SSL|certificate/i.test(messageOf(error))
    ? 'no secure connection could be made'
    : 'the connection failed';
  return `${what}${codeOf(error) ? ` (${codeOf(error)})` : ''}. Check host, port and security`;
}

export function connectionTo(options: ImapOptions, secrets: Secrets, timeLimit = TIME_LIMIT) {
  const { port, security } = routeOf(options);
  prepareNetwork();
  const client = new ImapFlow({
    host: options.host,
    port,
    secure: security === 'tls',
    doSTARTTLS: security === 'starttls',
    auth: { user: options.username, pass: requireSecret(secrets, PASSWORD) },
    logger: false,
    disableAutoIdle: true,
    maxLineLength: RESPONSE_BYTES,
    maxLiteralSize: RESPONSE_BYTES,
    maxResponseSize: RESPONSE_BYTES,
  });
  // The exchange that is under way, or the next one, fails as well.
  client.on('error', () => {});

  async function ask<Answer>(exchange: (client: ImapFlow) => Promise<Answer>): Promise<Answer> {
    const late = Promise.withResolvers<never>();
    const text = `no answer within ${timeLimit / SECOND} seconds. Check host, port and security`;
    const timer = setTimeout(() => late.reject(new Error(text)), timeLimit);
    const answer = exchange(client).catch((error) => {
      throw new Error(explain(error, options, new Set(client.capabilities.keys())));
    });
    return Promise.race([answer, late.promise]).finally(() => clearTimeout(timer));
  }
  return { ask, close: () => client.close() };
}

export type Connection = ReturnType<typeof connectionTo>;
