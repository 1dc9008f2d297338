import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { onlyFields, right } from '../contract.ts';
import { dateField, defineFile, zoneField } from '../state-file.ts';
import { trouble } from './trouble.ts';

const spot = z.object({ latitude: z.number(), longitude: z.number() });

export const taskTz = defineFile({
  name: 'task-tz-state.json',
  holds: 'The home zone, the current zone, the evidence for it, and each daily skill’s `last_run_date`',
  version: 1,
  schema: z.object({
    home_tz: z.nullable(zoneField),
    current_tz: z.nullable(zoneField),
    /** New with each change of zone. It is part of the key of the next change's notice. */
    revision: z.string(),
    pin: z.nullable(zoneField),
    position: z.nullable(z.object({ zone: zoneField, spot, at: z.number() })),
    /** The stays last read from the itinerary calendar. */
    trips: z.array(z.object({ zone: zoneField, spot: z.optional(spot), from: z.number(), to: z.number() })),
    troubles: z.array(trouble),
    skills: z.record(z.string(), z.object({ last_run_date: dateField })),
  }),
  empty: {
    home_tz: null,
    current_tz: null,
    revision: '',
    pin: null,
    position: null,
    trips: [],
    troubles: [],
    skills: {},
  },
  restore: (saved, present) => {
    const { current_tz, revision } = present.current_tz ? present : saved;
    const place = { pin: present.pin ?? saved.pin, position: present.position ?? saved.position };
    return { ...saved, ...place, current_tz, revision, skills: { ...saved.skills, ...present.skills } };
  },
  removable: (file, keep) => ({
    ...file,
    pin: file.pin && keep(file.pin) ? file.pin : null,
    position: file.position && keep(file.position.at) ? file.position : null,
  }),
});

export const setZones = onlyFields(taskTz, 'home_tz', 'current_tz', 'revision', 'trips', 'troubles');
export const setPlace = onlyFields(taskTz, 'pin', 'position');
export const setOwnDate = right(taskTz, 'its own date', (before, after, actor) =>
  isDeepStrictEqual(after, { ...before, skills: { ...before.skills, [actor]: after.skills[actor] } }),
);
