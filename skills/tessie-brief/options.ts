// The `tessie` section: the policy by which vehicles are checked.
import * as z from 'zod/mini';
import { decimal, feature, list, section, text, wholeNumber } from '../../state/config/fields.ts';
import { latitude, longitude, serverUrl } from '../../state/config/services.ts';

export const tessie = feature(() => ({
  base_url: z._default(serverUrl, 'https://api.tessie.com'),
  home: z.optional(section({ latitude, longitude })),
  /** Used when `home` is not set. */
  home_saved_locations: z.optional(list(text, 16)),
  home_radius_metres: z._default(wholeNumber(10, 5000), 150),
  /** Without it, the limit that is set in the car. */
  daily_limit_percent: z.optional(wholeNumber(50, 100)),
  evening_hour: z._default(wholeNumber(0, 23), 20),
  /** Here and below, a vehicle is its name or VIN, or "none". */
  default_vehicle: z.optional(text),
  /** An event is its UID or title. */
  event_vehicles: z._default(list(section({ event: text, vehicle: text }), 500), []),
  person_vehicles: z._default(list(section({ driver: text, vehicle: text }), 200), []),
  places: z._default(list(section({ name: text, latitude, longitude }), 500), []),
  /** There is no default server, because it is sent the car's position. */
  osrm: z.optional(section({ base_url: serverUrl })),
  cold_buffer_fraction: z._default(decimal(0, 2), 0.1),
  highway_buffer_fraction: z._default(decimal(0, 2), 0.1),
  reserve_percent: z._default(wholeNumber(0, 50), 10),
  charge_rate_kw: z.optional(decimal(0.1, 1000)),
}));

export type TessieOptions = NonNullable<z.output<typeof tessie>>;
