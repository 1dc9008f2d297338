// Every request that can be made of Tessie. All are GETs of stored data, so none wakes a car.

import * as z from 'zod/mini';
import { SECOND } from '../../rules/time.ts';
import { MIB } from '../../state/read-file.ts';
import type { Span } from '../_kit/calendar/event.ts';
import { type HttpRequest, jsonOf, type Reply, request } from '../_kit/http.ts';
import { ServiceError } from '../_kit/service-error.ts';
import { Failure } from './failure.ts';
import type { TessieOptions } from './options.ts';

const REQUEST_TIME = 15 * SECOND;

/** A VIN is only letters and digits, so that it cannot lead to another path. */
export const vinField = z
  .string()
  .check(z.regex(/^[A-Z0-9]{6,32}$/i))
  .brand<'VIN'>();
export type Vin = z.output<typeof vinField>;

const between = ({ from, to }: Span) => `from=${Math.ceil(from / SECOND)}&to=${Math.floor(to / SECOND)}`;

/** Undefined when there is no whole answer, or no time left to ask. */
export async function getInTime(
  url: string,
  timeLeft: number,
  { headers, sizeLimit }: Pick<HttpRequest, 'headers' | 'sizeLimit'> = {},
): Promise<Reply | undefined> {
  if (timeLeft <= 0) return undefined;
  const timeLimit = Math.min(timeLeft, REQUEST_TIME);
  try {
    return await request(url, { method: 'GET', followRedirects: false, headers, sizeLimit, timeLimit });
  } catch (error) {
    if (error instanceof ServiceError) return undefined;
    throw error;
  }
}

/** Each read gives its JSON, or undefined if it failed. Only a refused token throws. */
export function openTessie(baseUrl: string, token: string, timeLeft: () => number) {
  const headers = { authorization: `Bearer ${token}` };
  const get = async (path: string, { sizeLimit = MIB, time = timeLeft() } = {}): Promise<unknown> => {
    const reply = await getInTime(baseUrl + path, time, { headers, sizeLimit });
    if (reply?.status === 401 || reply?.status === 403) throw new Failure('refusedToken');
    return reply?.status === 200 ? jsonOf(reply) : undefined;
  };
  return {
    // The fleet is read again at the end, even when the time for vehicles has run out.
    vehicles: () => get('/vehicles?only_active=true', { time: REQUEST_TIME }),
    state: (vin: Vin) => get(`/${vin}/state`),
    status: (vin: Vin) => get(`/${vin}/status`),
    location: (vin: Vin) => get(`/${vin}/location`),
    tires: (vin: Vin) => get(`/${vin}/tire_pressure`),
    batteryHealth: (vin: Vin, span: Span) => get(`/${vin}/battery_health?${between(span)}`),
    drives: (vin: Vin, span: Span) => get(`/${vin}/drives?${between(span)}&distance_format=km`),
    history: (vin: Vin, span: Span) =>
      get(`/${vin}/states?${between(span)}&interval=120&condense=false`, { sizeLimit: 8 * MIB }),
  };
}

export type Tessie = ReturnType<typeof openTessie>;

/** What every check of one run shares. */
export interface FleetCheck {
  tessie: Tessie;
  options: TessieOptions;
  now: number;
  /** Milliseconds until reading stops, and whatever is still undecided stays unknown. */
  timeLeft(): number;
}
