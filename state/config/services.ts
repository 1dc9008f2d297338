// The sections for outside services. Each is built only if the configuration uses it.
import * as z from 'zod/mini';
import { secretName } from '../secrets-file.ts';
import {
  choice,
  decimal,
  feature,
  isUrl,
  list,
  section,
  text,
  textThat,
  typed,
  wholeNumber,
} from './fields.ts';
import { isHiddenUrl, LAST_SLASHES } from './hidden-urls.ts';

// These errors never repeat the value, because a URL can be a password.
export const webUrl = textThat(
  (value) => isUrl(value) && /^http/i.test(value),
  'This is not a URL. It must start with https:// or http://.',
);
export const serverUrl = z.pipe(
  webUrl,
  z.transform((url) => url.replace(LAST_SLASHES, '')),
);
const baseUrl = z.optional(serverUrl);
export const secret = typed(secretName);

const isTopic = (topic: string) => /^[\w-]{1,64}$/.test(topic) || isHiddenUrl(topic);
const isInstant = (value: string) => !Number.isNaN(Date.parse(value));
const address = () => text.check(z.regex(/^[^\s@,;<>]+@[^\s@,;<>]+$/, 'This is not one mail address.'));

export const channels = feature(() => ({
  telegram: feature(() => ({
    chat_id: text.check(
      z.regex(/^(-?\d{1,20}|@\w+)$/, 'A chat id is a number. `daybell init` finds it for you.'),
    ),
    base_url: baseUrl,
  })),
  ntfy: feature(() => ({
    topic: z.optional(textThat(isTopic, 'A topic is up to 64 letters, digits, "-" and "_".')),
    base_url: baseUrl,
  })),
  email: feature(() => ({
    to: address(),
    from: z.optional(address()),
    host: text,
    port: z.optional(wholeNumber(1, 65535)),
    username: z.optional(text),
    security: z.optional(choice('tls', 'starttls', 'none')),
  })),
  desktop: feature(() => ({})),
  webhook: feature(() => ({ url: z.optional(webUrl) })),
}));

export const google = feature(() => ({
  client_id: text,
  /** Written by `connect google` when the grant has an end. */
  access_ends: z.optional(
    textThat(isInstant, 'This is not a time. Remove it, or run `daybell connect google`.'),
  ),
  /** By name or id. Without these, the calendars shown in Google Calendar, and every task list. */
  calendars: z.optional(list(text, 100)),
  task_lists: z.optional(list(text, 100)),
  base_url: baseUrl,
}));

const caldavAccount = () =>
  section({
    name: z.optional(text),
    url: webUrl,
    username: text,
    secret: z._default(secret, 'DAYBELL_CALDAV_PASSWORD'),
    /** By name. Without it, all of them. */
    calendars: z.optional(list(text, 100)),
  });
export const caldav = z.optional(list(z.lazy(caldavAccount), 10));

export const github = feature(() => ({ base_url: baseUrl }));

/** Without this section, nothing is ever sent to a model. */
export const model = feature(() => ({
  provider: choice('openai', 'anthropic'),
  base_url: baseUrl,
  name: text,
}));

export const latitude = decimal(-90, 90);
export const longitude = decimal(-180, 180);

export const weather = feature(() => ({
  latitude: z.optional(latitude),
  longitude: z.optional(longitude),
  units: z._default(choice('celsius', 'fahrenheit'), 'celsius'),
  base_url: baseUrl,
}));

export type ChannelOptions = { [Name in keyof Channels]-?: NonNullable<Channels[Name]> };
type Channels = NonNullable<z.output<typeof channels>>;
export type GoogleOptions = NonNullable<z.output<typeof google>>;
export type CaldavOptions = z.output<ReturnType<typeof caldavAccount>>;
export type WeatherOptions = NonNullable<z.output<typeof weather>>;
export type ModelOptions = NonNullable<z.output<typeof model>>;
