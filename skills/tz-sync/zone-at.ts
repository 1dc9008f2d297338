// The time zone of a place, looked up offline.
import lookUpZone from '@photostructure/tz-lookup';
import type { Spot } from '../../rules/whereabouts.ts';
import { findZone } from '../../rules/zone-names.ts';
import { offsetsOf } from '../../rules/zone-offsets.ts';

// About 3 km. The lookup's map is coarse, so this near a border it may have the wrong side.
const NEAR = 0.03;

// The principal cities of zones that the map misplaces: zone, latitude, longitude, and a radius in degrees.
const CORRECTIONS: [string, number, number, number][] = [
  ['America/Atikokan', 48.76, -91.62, 0.1],
  ['America/Blanc-Sablon', 51.42, -57.14, 0.03],
  ['America/Danmarkshavn', 76.77, -18.67, 0.5],
  ['America/Grand_Turk', 21.47, -71.13, 0.3],
  ['America/Miquelon', 46.95, -56.3, 0.25],
  ['America/North_Dakota/New_Salem', 46.85, -101.41, 0.1],
  ['Asia/Dili', -8.55, 125.58, 0.15],
  ['Asia/Dubai', 25.2, 55.3, 0.3],
  ['Asia/Jayapura', -2.55, 140.65, 0.2],
  ['Pacific/Fakaofo', -9.37, -171.23, 0.3],
  ['Pacific/Pago_Pago', -14.28, -170.7, 0.3],
];

const isAtSea = (zone: string) => zone.startsWith('Etc/');

export function zoneAt({ latitude, longitude }: Spot, now: number): { zone: string } | { doubt: string } {
  if (latitude === 0 && longitude === 0)
    return { doubt: 'it is 0, 0, which devices report when they have no fix' };
  const corrected = CORRECTIONS.find(
    ([, north, east, within]) => Math.hypot(latitude - north, longitude - east) <= within,
  );
  if (corrected) return { zone: findZone(corrected[0]) ?? corrected[0] };
  const here = lookUpZone(latitude, longitude);
  const zone = findZone(here);
  if (isAtSea(here)) return { doubt: 'it is at sea, or in the air above it' };
  if (!zone) return { doubt: `its zone, ${here}, is newer than this Node` };

  const clamp = (value: number, most: number) => Math.max(-most, Math.min(most, value));
  const around = [-NEAR, NEAR].flatMap((step) => [
    lookUpZone(clamp(latitude + step, 90), longitude),
    lookUpZone(latitude, clamp(longitude + step, 180)),
  ]);
  const rival = around
    .filter((other) => !isAtSea(other))
    .map(findZone)
    .find((other) => other && offsetsOf(other)(now) !== offsetsOf(zone)(now));
  return rival ? { doubt: `it is near the border of ${zone} and ${rival}` } : { zone };
}
