import { orUndefined } from './errors.ts';
import { quote, suggestion } from './wording.ts';

// Today's names for zones that the runtime lists under an older one.
const RENAMED = [
  'Africa/Asmara',
  'America/Argentina/Buenos_Aires',
  'America/Indiana/Indianapolis',
  'America/Kentucky/Louisville',
  'America/Nuuk',
  'Asia/Ho_Chi_Minh',
  'Asia/Kathmandu',
  'Asia/Kolkata',
  'Asia/Yangon',
  'Atlantic/Faroe',
  'Europe/Kyiv',
];

const AREA_AND_CITY =
  /^(Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)(\/[A-Z][A-Za-z_-]{2,30}){1,2}$/;

let listed: Map<string, string> | undefined;

function listedZones(): Map<string, string> {
  listed ??= new Map(
    ['UTC', ...Intl.supportedValuesOf('timeZone'), ...RENAMED].map((name) => [name.toLowerCase(), name]),
  );
  return listed;
}

function normalise(typed: string): string {
  return typed.trim().replace(/\s+/g, '_').toLowerCase();
}

const spellingOf = (name: string) => orUndefined(() => new Temporal.ZonedDateTime(0n, name).timeZoneId);

/** The IANA zone of that name, in any letter case. Abbreviations are refused: IST is three zones. */
export function findZone(typed: string): string | undefined {
  // Listing the zones takes a tenth of a quick command's time, and a name that is spelled just so needs no list.
  if (AREA_AND_CITY.test(typed) && spellingOf(typed) === typed) return typed;
  const name = normalise(typed);
  const zone = name === 'utc' || name === 'gmt' ? 'UTC' : listedZones().get(name);
  if (zone || !/^[a-z]/.test(name) || /^[a-z]{3}$/.test(name) || !spellingOf(name)) return zone;
  // Unlike Temporal, Intl turns an old name such as US/Central into today's.
  return new Intl.DateTimeFormat('en-US', { timeZone: name }).resolvedOptions().timeZone;
}

export function zoneOfCity(city: string): string | undefined {
  const ending = `/${normalise(city)}`;
  return [...listedZones()].find(([name]) => name.endsWith(ending))?.[1];
}

export function unknownZone(typed: string): string {
  if (/[+-]\d/.test(typed))
    return `${quote(typed)} is an offset, which knows no clock changes. Use an IANA name such as Europe/Berlin.`;
  const city = zoneOfCity(typed.split('/').at(-1) ?? '');
  const hint = city ? ` Did you mean ${city}?` : suggestion(typed, [...listedZones().values()]);
  return `${quote(typed)} is not a time zone.${hint || ' Use an IANA name such as Europe/Berlin.'}`;
}
