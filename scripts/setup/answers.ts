// What `daybell init` needs to know, from flags or from the wizard.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { flag, option } from '../../skills/_kit/inputs.ts';
import { TELEGRAM_TOKEN } from '../../skills/_kit/telegram.ts';
import { zone } from '../../state/config/fields.ts';
import { secret, webUrl } from '../../state/config/services.ts';
import type { CalendarSource } from '../../state/config/settings.ts';
import type { Secrets } from '../../state/secrets.ts';

export interface Answers {
  zone?: string;
  calendar?: CalendarSource;
  caldav?: { url: string; username: string; secret?: string };
  telegram?: { chatId?: string; baseUrl?: string };
  ntfy?: { baseUrl?: string };
  /** To be saved in secrets.env, where a service can find them. */
  secrets: Record<string, string>;
}

export const CALDAV_PASSWORD = 'DAYBELL_CALDAV_PASSWORD';
export const CALENDAR_URL = 'DAYBELL_CALENDAR_URL';

const notUrl = z.refine<string>(
  (path) => !path.includes('://'),
  'A calendar’s URL is a secret, and others can see arguments. Use --calendar-secret.',
);

export const initFlags = z.object({
  zone: option('zone', 'your home zone', zone),
  calendar: option('path', 'add an .ics file or folder', z.string().check(notUrl)),
  calendarSecret: option('name', 'add the calendar whose URL is in this secret', secret),
  caldav: option('url', 'add a CalDAV account; needs DAYBELL_CALDAV_PASSWORD', webUrl),
  username: option('name', 'its user name'),
  telegram: flag('find your chat and send to it; needs DAYBELL_TELEGRAM_TOKEN'),
  chatId: option('id', 'that chat, if you know it'),
  ntfy: flag('send to an ntfy topic: DAYBELL_NTFY_TOPIC, or a new one'),
  baseUrl: option('url', 'the Telegram or ntfy server, if it is your own', webUrl),
  yes: flag('ask nothing, even with no other flag'),
});

/** Undefined when no flag was given. */
export function answersFromFlags(given: InitFlags, secrets: Secrets): Answers | undefined {
  if (Object.values(given).every((value) => value === undefined)) return undefined;
  const { zone, calendar, calendarSecret, caldav, username, chatId, baseUrl } = given;
  const telegram = given.telegram || chatId !== undefined;
  if (calendar && !existsSync(calendar)) throw new UsageError(`There is no file or folder ${calendar}.`);
  if (caldav && !username) throw new UsageError('--caldav needs --username.');
  if (calendar && calendarSecret)
    throw new UsageError('Give --calendar or --calendar-secret, and run init again for the other.');
  if (baseUrl && telegram === Boolean(given.ntfy))
    throw new UsageError('--base-url goes with one of --telegram and --ntfy.');

  const needed = [telegram && TELEGRAM_TOKEN, calendarSecret, caldav && CALDAV_PASSWORD].filter(
    (name) => typeof name === 'string',
  );
  const values = needed.map((name) => {
    const value = secrets.get(name);
    if (!value)
      throw new UsageError(
        `${name} is not set. Put it in the environment, or run \`daybell secret set ${name}\`.`,
      );
    return [name, value];
  });
  return {
    zone,
    calendar: calendarSecret
      ? { secret: calendarSecret }
      : calendar
        ? { file: resolve(calendar) }
        : undefined,
    caldav: caldav && username ? { url: caldav, username } : undefined,
    telegram: telegram ? { chatId, baseUrl } : undefined,
    ntfy: given.ntfy ? { baseUrl } : undefined,
    secrets: Object.fromEntries(values),
  };
}

export type InitFlags = z.output<typeof initFlags>;
