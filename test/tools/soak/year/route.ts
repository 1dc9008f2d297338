// Forty flights, laid out so that the owner is there when each hemisphere changes its clocks.

export const HOME_ZONE = 'America/New_York';

/** The UTC day of each departure in 2027, and where it lands. */
export const ROUTE: readonly (readonly [day: string, zone: string])[] = [
  ['01-08', 'Europe/London'],
  ['01-13', 'Asia/Kolkata'],
  ['01-19', 'Asia/Kathmandu'],
  ['01-25', HOME_ZONE],
  ['02-06', 'Pacific/Honolulu'],
  ['02-10', 'Pacific/Kiritimati'],
  ['02-15', 'Pacific/Pago_Pago'],
  ['02-18', 'Pacific/Apia'],
  ['02-23', 'America/Los_Angeles'],
  ['03-02', HOME_ZONE],
  ['03-24', 'Europe/London'],
  ['03-29', 'Pacific/Honolulu'],
  ['04-01', 'Australia/Lord_Howe'],
  ['04-05', 'America/Los_Angeles'],
  ['04-12', HOME_ZONE],
  ['05-03', 'Asia/Tehran'],
  ['05-09', 'Asia/Yangon'],
  ['05-14', 'Asia/Tokyo'],
  ['05-21', 'America/Anchorage'],
  ['05-26', HOME_ZONE],
  ['06-14', 'Atlantic/Azores'],
  ['06-20', 'Africa/Johannesburg'],
  ['06-27', HOME_ZONE],
  ['07-15', 'Pacific/Marquesas'],
  ['07-22', 'Pacific/Fiji'],
  ['07-29', HOME_ZONE],
  ['08-30', 'America/Santiago'],
  ['09-12', 'Pacific/Auckland'],
  ['09-22', 'Pacific/Chatham'],
  ['09-29', 'Australia/Adelaide'],
  ['10-07', 'America/Vancouver'],
  ['10-12', HOME_ZONE],
  ['10-26', 'America/Nuuk'],
  ['11-03', 'America/St_Johns'],
  ['11-10', HOME_ZONE],
  ['11-24', 'Asia/Dubai'],
  ['11-30', 'Australia/Eucla'],
  ['12-07', 'Pacific/Tongatapu'],
  ['12-13', 'Pacific/Niue'],
  ['12-19', HOME_ZONE],
];

export interface Stretch {
  from: string;
  days: number;
  /** How many times the year's rate of faults it has. */
  trouble: number;
  /** The most minutes between two ticks of a machine that is awake. */
  longestGap: number;
}

export const WHOLE_YEAR: Stretch = { from: '2027-01-01', days: 365, trouble: 1, longestGap: 225 };
/** Two clock changes, a half-hour zone, and the date line both ways. */
export const SHORT_STRETCH: Stretch = { from: '2027-03-27', days: 13, trouble: 3, longestGap: 480 };

export function isSouthern(zone: string): boolean {
  return /^Australia|Santiago|Auckland|Chatham/.test(zone);
}
