// Sends each message as one mail, in text and HTML, through the owner's SMTP server.

import { hash } from 'node:crypto';
import { once } from 'node:events';
import type { NodemailerError, Transporter } from 'nodemailer';
import { SECOND } from '../../../rules/time.ts';
import { escapeMarkup, oneLine, quote } from '../../../rules/wording.ts';
import type { ChannelOptions } from '../../../state/config/services.ts';
import type { Secrets } from '../../../state/secrets.ts';
import { ADDRESS_TIME_LIMIT, isLoopback } from '../../_kit/network.ts';
import { requireSecret, ServiceError } from '../../_kit/service-error.ts';
import type { OpenChannel } from '../channel.ts';
import { split, utf16Units } from './split.ts';

type Options = ChannelOptions['email'];

const PASSWORD = 'DAYBELL_SMTP_PASSWORD';
const TIME_LIMIT = 15 * SECOND;
const SUBJECT = utf16Units(200);

/** The port and the security, with their defaults. */
export function routeOf({ host, port, security }: Options): Required<Pick<Options, 'port' | 'security'>> {
  return {
    port: port ?? (security === 'tls' ? 465 : 587),
    security: security ?? (port === 465 ? 'tls' : isLoopback(host) ? 'none' : 'starttls'),
  };
}

function loginOf(options: Options, secrets: Secrets): { user: string; pass: string } | undefined {
  if (!options.username) return undefined;
  if (options.security === 'none' && !isLoopback(options.host))
    throw new ServiceError(
      'the password would cross the network unencrypted. Set security to starttls or tls',
      'access',
    );
  return { user: options.username, pass: requireSecret(secrets, PASSWORD) };
}

function errorOf(error: NodemailerError, secrets: Secrets): ServiceError {
  const { code, command, response = '', responseCode = 0 } = error;
  const said = `the server answered ${quote(secrets.redact(response))}`;
  // The answer to a login is not quoted: it can repeat the password in base64, which redact would miss.
  const isLogin = code === 'EAUTH';
  if (responseCode >= 400 && responseCode < 500)
    return new ServiceError(isLogin ? `the server answered ${responseCode} to the login` : said, 'passing');
  if (isLogin || responseCode === 530)
    return new ServiceError(
      `the server wants another login. Check username and security, and run \`daybell secret set ${PASSWORD}\``,
      'access',
    );
  if (responseCode >= 500) {
    const remedy =
      command === 'STARTTLS' ? 'It offers no STARTTLS, so check port and security' : 'Check to and from';
    return new ServiceError(`${said}. ${remedy}`, 'refused');
  }
  if (code === 'EENVELOPE' || code === 'EMESSAGE')
    return new ServiceError(
      `the mail cannot be sent: ${quote(secrets.redact(error.message))}. Check to and from`,
      'refused',
    );
  const what = /TLS|SSL|certificate/i.test(error.message)
    ? 'no secure connection could be made'
    : 'the connection failed';
  return new ServiceError(`${what}${code ? ` (${code})` : ''}. Check host, port and security`, 'passing');
}

/** The socket is opened here because nodemailer's own limits start again with each reply. */
async function withServer(options: Options, secrets: Secrets, work: (mail: Transporter) => Promise<unknown>) {
  const auth = loginOf(options, secrets);
  const { host } = options;
  const { port, security } = routeOf(options);
  const [{ createTransport }, { connect }] = await Promise.all([import('nodemailer'), import('node:net')]);
  const signal = AbortSignal.timeout(TIME_LIMIT);
  const connection = connect({ host, port, signal, autoSelectFamilyAttemptTimeout: ADDRESS_TIME_LIMIT });
  const broken = new Promise((_, reject) => connection.on('error', reject));
  try {
    await Promise.race([once(connection, 'connect'), broken]);
    const transport = createTransport({
      host,
      port,
      connection,
      auth,
      forceAuth: auth !== undefined,
      secure: security === 'tls',
      requireTLS: security === 'starttls',
      ignoreTLS: security === 'none',
    });
    await Promise.race([work(transport), broken]);
  } catch (error) {
    if (!signal.aborted) throw errorOf(error as NodemailerError, secrets);
    throw new ServiceError(
      `no answer within ${TIME_LIMIT / SECOND} seconds. Check host, port and security`,
      'passing',
    );
  } finally {
    connection.destroy();
  }
}

export const open: OpenChannel<Options> = (options, secrets) => {
  const { to, username = '' } = options;
  const from = options.from ?? (/^[^\s@,;<>]+@[^\s@,;<>]+$/.test(username) ? username : to);
  return {
    split,
    send: ({ message, text }) =>
      withServer(options, secrets, (mail) =>
        mail.sendMail({
          from: { name: 'Daybell', address: from },
          to,
          subject: split(oneLine(text.split('\n', 1)[0] ?? ''), SUBJECT)[0],
          // The same on every attempt, so a mailbox can drop a copy whose acknowledgement was lost.
          messageId: `<${hash('sha256', `${message.id} ${message.created_at}`)}@daybell.invalid>`,
          // Asks out-of-office replies to stay away.
          headers: { 'Auto-Submitted': 'auto-generated' },
          text,
          html: `<div style="white-space: pre-wrap">${escapeMarkup(text).replaceAll('\n', '<br>')}</div>`,
        }),
      ),
    async probe() {
      await withServer(options, secrets, (mail) => mail.verify());
      return username ? 'the server accepts the login' : 'the server answers';
    },
  };
};
