import * as z from 'zod/mini';
import { parseMoment, parseTime } from '../../rules/typed-dates.ts';
import { type Stay, spotOf } from '../../rules/whereabouts.ts';
import { commands } from './commands.ts';
import {
  attempt,
  choice,
  complain,
  feature,
  hours,
  isFeature,
  isUrl,
  list,
  looseKey,
  section,
  text,
  textThat,
  typed,
  zone,
} from './fields.ts';
import {
  caldav,
  channels,
  github,
  google,
  latitude,
  longitude,
  model,
  secret,
  weather,
  webUrl,
} from './services.ts';

export interface FileSource {
  name?: string;
  file: string;
}

export interface UrlSource {
  name?: string;
  url: string;
}

/** A URL that is kept among the secrets. */
export interface SecretSource {
  name?: string;
  secret: string;
}

export type CalendarSource = FileSource | UrlSource | SecretSource;

/** Lets a source be written as its bare path or URL. */
const spelledOut = z.transform((value): unknown =>
  typeof value === 'string' ? { [value.includes('://') ? 'url' : 'file']: value } : value,
);

// These errors never repeat the value, because a calendar's URL is its password.
const url = textThat(isUrl, 'This is not a URL. It must start with https://, http:// or webcal://.');
const path = textThat(
  (value) => !/:\/\/|^([\w-]+\.)+([a-z]{2,}|\d+)(:\d+)?\/|^localhost[:/]/i.test(value),
  'This looks like a URL. Only a calendar can be one: give it as "url:", starting with https://. If it is a path, start it with ./',
);

const calendar = z.pipe(
  z.pipe(
    spelledOut,
    section({
      name: z.optional(text),
      file: z.optional(path),
      folder: z.optional(path),
      url: z.optional(url),
      secret: z.optional(secret),
    }),
  ),
  z.transform(({ name, file, folder, url, secret }, context): CalendarSource => {
    if ([file, folder, url, secret].filter(Boolean).length !== 1)
      complain(context, 'Give each calendar one of file, folder, url or secret.');
    if (secret) return { name, secret };
    return url ? { name, url } : { name, file: file ?? folder ?? '' };
  }),
);

const taskList = z.pipe(
  z.transform((value): unknown => (typeof value === 'string' ? { file: value } : value)),
  section({ name: z.optional(text), file: path }),
);

const stay = z.pipe(
  section({ zone, from: text, to: text, latitude: z.optional(latitude), longitude: z.optional(longitude) }),
  z.transform(({ zone, from, to, ...spot }, context): Stay => {
    const span = {
      from: attempt(context, () => parseMoment(from, zone, 'start'), ['from']),
      to: attempt(context, () => parseMoment(to, zone, 'end'), ['to']),
    };
    if (context.issues.length === 0 && span.to <= span.from)
      complain(context, '"to" must be later than "from".', ['to']);
    return { zone, ...span, spot: spotOf(spot) };
  }),
);

const email = text.check(
  z.toLowerCase(),
  z.regex(
    /^[^\s@,;]+@[^\s@,;]+$/,
    'This is not one mail address. Write a list: [me@example.com, me@example.org].',
  ),
);

const core = {
  home_zone: z.optional(zone),
  quiet_hours: z.optional(hours),
  emails: z._default(list(email, 50), []),
  calendars: z.optional(list(calendar, 100)),
  tasks: z.optional(list(taskList, 100)),
  travel: z.prefault(
    section({ stays: z._default(list(stay, 2000), []), itinerary: z.optional(list(calendar, 10)) }),
    {},
  ),
  channels,
  ping_url: z.optional(webUrl),
  google,
  caldav,
  weather,
  github,
  model,
  // With `approvals: off` the section is absent, which is the default mode. Only a mode changes anything.
  approvals: feature(() => ({ mode: z.optional(choice('readonly', 'locked')) })),
  household: feature(() => ({ tiers_file: z.optional(text) })),
  chat: feature(() => ({})),
  commands,
};

export type Settings = z.output<z.ZodMiniObject<typeof core>> & {
  /** The owner's time of day for a daily skill, by its name. */
  schedule: Record<string, string | undefined>;
  /** Each skill's own section, by its name. */
  options: Record<string, unknown>;
};

interface Configurable {
  name: string;
  isDaily: boolean;
  options?: z.ZodMiniType;
  optionsKey?: string;
}

/** Without the names of the owner's skills, `schedule` lets pass any name that is not built in. */
export function settingsSchema(
  skills: readonly Configurable[],
  ownNames?: readonly string[],
): z.ZodMiniType<Settings> {
  const time = z.optional(typed(parseTime));
  const timed = [...skills.filter(({ isDaily }) => isDaily).map(({ name }) => name), ...(ownNames ?? [])];
  const known = section(Object.fromEntries(timed.map((name) => [name, time])));
  const isBuiltIn = ([key]: [string, unknown]) => skills.some(({ name }) => looseKey(name) === looseKey(key));
  const onlyBuiltIn = z.transform((value): unknown =>
    typeof value === 'object' && value ? Object.fromEntries(Object.entries(value).filter(isBuiltIn)) : value,
  );
  const schedule = z.prefault(ownNames ? known : z.pipe(onlyBuiltIn, known), {});
  const configured = skills.flatMap(({ name, options, optionsKey: key = name }) =>
    options ? { name, key, schema: isFeature(options) ? options : z.prefault(options, {}) } : [],
  );
  const sections = configured.map(({ key, schema }) => [key, schema]);
  return z.pipe(
    section({ ...core, schedule, ...(Object.fromEntries(sections) as object) }),
    z.transform((settings) => ({
      ...settings,
      options: Object.fromEntries(configured.map(({ name, key }) => [name, Reflect.get(settings, key)])),
    })),
  );
}
