// A day's forecast from Open-Meteo, whose data is CC BY 4.0 and is credited wherever it is shown.

import * as z from 'zod/mini';
import { type Itinerary, type Spot, spotOf, whereabouts } from '../../rules/whereabouts.ts';
import type { WeatherOptions } from '../../state/config/services.ts';
import type { Days } from '../_kit/calendar/event.ts';
import { jsonOf, request, statusError } from '../_kit/http.ts';
import { ServiceError } from '../_kit/service-error.ts';

const column = z.array(z.nullable(z.number()));
const forecast = z.object({
  daily: z.object({
    time: z.array(z.string()),
    weather_code: z.optional(column),
    temperature_2m_min: column,
    temperature_2m_max: column,
    precipitation_probability_max: z.optional(column),
  }),
});

// WMO weather codes.
const SKIES: [string, number[]][] = [
  ['clear', [0, 1]],
  ['partly cloudy', [2]],
  ['overcast', [3]],
  ['fog', [45, 48]],
  ['drizzle', [51, 53, 55]],
  ['freezing rain', [56, 57, 66, 67]],
  ['rain', [61, 63]],
  ['heavy rain', [65, 82]],
  ['snow', [71, 73, 77, 85]],
  ['heavy snow', [75, 86]],
  ['showers', [80, 81]],
  ['thunderstorms', [95, 96, 99]],
];

/** Home's coordinates are used only at home: the weather there is no guide to anywhere else. */
function weatherSpot(options: WeatherOptions, itinerary: Itinerary, now: number): Spot {
  const place = whereabouts(itinerary, now);
  const isHome = place.zone === itinerary.home && place.source !== 'stay';
  const spot = place.spot ?? (isHome ? spotOf(options) : undefined);
  if (spot) return spot;
  const where = isHome ? 'under weather in config.yaml' : 'to this stay, or run `daybell tz locate`';
  throw new ServiceError(`your place is unknown. Add latitude and longitude ${where}`, 'refused');
}

export async function readWeather(options: WeatherOptions, itinerary: Itinerary, now: number, day: Days) {
  const { base_url, units } = options;
  const spot = weatherSpot(options, itinerary, now);
  const query = new URLSearchParams({
    // About a kilometre is close enough for a forecast, and all that the service needs to know.
    latitude: spot.latitude.toFixed(2),
    longitude: spot.longitude.toFixed(2),
    daily: 'weather_code,temperature_2m_min,temperature_2m_max,precipitation_probability_max',
    temperature_unit: units,
    timezone: day.zone,
    start_date: day.date,
    end_date: day.date,
  });
  const reply = await request(`${base_url ?? 'https://api.open-meteo.com'}/v1/forecast?${query}`);
  if (!reply.ok) throw statusError(reply, 'Check weather in config.yaml');

  const daily = forecast.safeParse(jsonOf(reply)).data?.daily;
  const index = daily?.time.indexOf(day.date) ?? -1;
  const [low, high] = [daily?.temperature_2m_min[index], daily?.temperature_2m_max[index]];
  if (typeof low !== 'number' || typeof high !== 'number')
    throw new ServiceError('the answer held no forecast for today', 'passing');

  const chance = daily?.precipitation_probability_max?.[index];
  const parts = [
    SKIES.find(([, codes]) => codes.includes(daily?.weather_code?.[index] ?? -1))?.[0],
    `${Math.round(low)} to ${Math.round(high)} °${units === 'celsius' ? 'C' : 'F'}`,
    chance && `${Math.round(chance)}% chance of ${high < (units === 'celsius' ? 1 : 34) ? 'snow' : 'rain'}`,
  ];
  return `${parts.filter(Boolean).join(', ')} (Open-Meteo)`;
}
