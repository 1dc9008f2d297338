// The three questions of `daybell init`: where you live, your calendar, and your phone.
import { existsSync } from 'node:fs';
import { localDate } from '../../rules/local-time.ts';
import { daysFrom } from '../../skills/_kit/calendar/event.ts';
import { readAllEvents } from '../../skills/_kit/owner-sources.ts';
import { askChoice, askHidden, askText, askYes } from '../../skills/_kit/prompts.ts';
import { TELEGRAM_TOKEN } from '../../skills/_kit/telegram.ts';
import { isUrl, parseZone } from '../../state/config/fields.ts';
import { resolveSource } from '../../state/home.ts';
import { Secrets } from '../../state/secrets.ts';
import type { Invocation } from '../commands/invocation.ts';
import { warn } from '../runner/output.ts';
import { schemaFor } from '../runner/session.ts';
import { type Answers, CALDAV_PASSWORD, CALENDAR_URL } from './answers.ts';

function checkUrl(typed: string): void {
  if (!isUrl(typed)) throw new Error('That is not a URL. It starts with https:// or webcal://.');
}

/** A second run must not overwrite the first calendar's secret. */
function freeName(stem: string, value: string, secrets: Secrets): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}_${number}`;
    if ((secrets.get(name) ?? value) === value) return name;
  }
}

async function askCalendar(secrets: Secrets): Promise<Answers> {
  const kind = await askChoice('Where is your calendar?', {
    google: 'Google',
    icloud: 'iCloud',
    caldav: 'Another CalDAV server (Fastmail, Nextcloud)',
    url: 'At a URL (Outlook, or any .ics feed)',
    file: 'In a file or folder',
    none: 'Skip',
  });
  if (kind === 'none') return { secrets: {} };
  if (kind === 'file') {
    const path = await askText('Its path', '', (typed) => {
      if (!existsSync(resolveSource('.', typed))) throw new Error('There is no such file or folder.');
    });
    return { calendar: { file: resolveSource('.', path) }, secrets: {} };
  }
  if (kind === 'google' || kind === 'url') {
    const hint =
      'In Google Calendar, open Settings, your calendar, "Integrate calendar", and paste its "Secret address in iCal format"';
    const url = await askHidden(kind === 'google' ? hint : 'Paste its URL', checkUrl);
    const secret = freeName(CALENDAR_URL, url, secrets);
    return {
      calendar: { name: kind === 'google' ? 'Google Calendar' : new URL(url).hostname, secret },
      secrets: { [secret]: url },
    };
  }
  const url =
    kind === 'icloud' ? 'https://caldav.icloud.com' : await askText('The server’s URL', 'https://', checkUrl);
  const username = await askText(kind === 'icloud' ? 'Your Apple Account’s address' : 'Your user name');
  const password = await askHidden(
    kind === 'icloud'
      ? 'An app-specific password (account.apple.com, Sign-In and Security)'
      : 'An app password',
  );
  const secret = freeName(CALDAV_PASSWORD, password, secrets);
  return {
    caldav: { url, username, ...(secret !== CALDAV_PASSWORD && { secret }) },
    secrets: { [secret]: password },
  };
}

async function askChannel(): Promise<Answers> {
  const kind = await askChoice('How should messages reach your phone?', {
    telegram: 'Telegram',
    ntfy: 'The ntfy app (no account)',
    none: 'Skip',
  });
  if (kind !== 'telegram') return { ntfy: kind === 'ntfy' ? {} : undefined, secrets: {} };
  const token = await askHidden(
    'In Telegram, send /newbot to @BotFather, and paste the token that it gives you',
  );
  return { telegram: {}, secrets: { [TELEGRAM_TOKEN]: token } };
}

/** Tried before it is saved, so that a mistyped URL or password is simply asked for again. */
async function askWorkingCalendar(
  { home, pretendNow: now = Date.now() }: Invocation,
  zone: string,
): Promise<Answers> {
  for (;;) {
    const answers = await askCalendar(new Secrets(home));
    const { calendar, caldav } = answers;
    const settings = schemaFor().parse({
      calendars: calendar ? [calendar] : [],
      caldav: caldav ? [caldav] : [],
    });
    const reader = { home, now, settings, secrets: new Secrets(home, [], answers.secrets), dryRun: true };
    const { problems } = await readAllEvents(reader, daysFrom(localDate(now, zone), zone));
    const fault = problems.find(({ extent }) => extent !== 'part');
    if (!fault) return answers;
    warn(fault.text);
    if (!(await askYes('Try again?'))) return answers;
  }
}

export async function askAnswers(invocation: Invocation, knownZone: string): Promise<Answers> {
  const zone = parseZone(await askText('Your home time zone', knownZone, parseZone));
  const calendar = await askWorkingCalendar(invocation, zone);
  const channel = await askChannel();
  return { zone, ...calendar, ...channel, secrets: { ...calendar.secrets, ...channel.secrets } };
}
