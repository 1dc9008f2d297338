// Countries by ISO code. Their names and zones come from the runtime, which does not expose continents.
import { squashed } from './words.ts';

const EUROPE = `AD AL AM AT AX AZ BA BE BG BY CH CY CZ DE DK EE ES FI FO FR GB GE GG GI GR HR HU IE IM IS IT JE
  LI LT LU LV MC MD ME MK MT NL NO PL PT RO RS RU SE SI SK SM TR UA VA XK`;
const EUROPEAN_UNION = 'AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK';
const MIDDLE_EAST = 'AE BH EG IL IQ IR JO KW LB OM PS QA SA SY TR YE';
const ASIA = `AE AF AM AZ BD BH BN BT CN GE HK ID IL IN IQ IR JO JP KG KH KP KR KW KZ LA LB LK MM MN MO MV MY
  NP OM PH PK PS QA SA SG SY TH TJ TL TM TR TW UZ VN YE`;
const AFRICA = `AO BF BI BJ BW CD CF CG CI CM CV DJ DZ EG ER ET GA GH GM GN GQ GW KE KM LR LS LY MA MG ML MR MU
  MW MZ NA NE NG RE RW SC SD SL SN SO SS ST SZ TD TG TN TZ UG YT ZA ZM ZW`;
const CENTRAL_AMERICA = 'BZ CR GT HN NI PA SV';
const NORTH_AMERICA = `${CENTRAL_AMERICA} AG AW BB BM BS CA CU CW DM DO GD GL GP HT JM KN KY LC MQ MX PR TT US VC`;
const SOUTH_AMERICA = 'AR BO BR CL CO EC GF GY PE PY SR UY VE';
const OCEANIA = 'AU FJ FM GU KI MH NC NR NZ PF PG PW SB TO TV VU WS';

const AREAS = new Map(
  Object.entries({
    europe: EUROPE,
    eu: EUROPEAN_UNION,
    europeanunion: EUROPEAN_UNION,
    asia: ASIA,
    middleeast: MIDDLE_EAST,
    africa: AFRICA,
    northamerica: NORTH_AMERICA,
    centralamerica: CENTRAL_AMERICA,
    southamerica: SOUTH_AMERICA,
    latinamerica: `${CENTRAL_AMERICA} ${SOUTH_AMERICA} CU DO HT MX PR`,
    americas: `${NORTH_AMERICA} ${SOUTH_AMERICA}`,
    oceania: OCEANIA,
  }).map(([name, codes]) => [name, codes.split(/\s+/)]),
);

const OTHER_NAMES: Record<string, string[]> = {
  AE: ['UAE'],
  CD: ['DRC', 'Democratic Republic of the Congo', 'Democratic Republic of Congo'],
  CI: ['Ivory Coast'],
  CZ: ['Czech Republic'],
  GB: ['Great Britain', 'Britain', 'England', 'Scotland', 'Wales', 'Northern Ireland'],
  KR: ['Korea'],
  NL: ['Holland'],
  TR: ['Turkey'],
  US: ['USA', 'United States of America'],
};

const keyOf = (name: string) => squashed(name.replace(/^the /i, '').replace('&', 'and'));

const NAMERS = (['long', 'short'] as const).map(
  (style) => new Intl.DisplayNames('en', { type: 'region', style }),
);

const COUNTRIES = new Map(
  [...new Set([...AREAS.values()].flat())].flatMap((code) => {
    const names = [code, ...NAMERS.map((namer) => namer.of(code) ?? code), ...(OTHER_NAMES[code] ?? [])];
    return names.map((name) => [keyOf(name), code] as const);
  }),
);

export const countryCode = (name: string) => COUNTRIES.get(keyOf(name));

/** The countries that a continent's or a country's name stands for. */
export function countriesOf(name: string): string[] | undefined {
  const code = countryCode(name);
  return AREAS.get(keyOf(name)) ?? (code ? [code] : undefined);
}

export function zonesOf(code: string): string[] {
  return new Intl.Locale(`und-${code}`).getTimeZones() ?? [];
}
