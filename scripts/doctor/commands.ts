// Tries everything that is configured, and gives the remedy for whatever fails.

import * as z from 'zod/mini';
import { count, table } from '../../rules/wording.ts';
import { command } from '../../skills/_kit/command.ts';
import { flag } from '../../skills/_kit/inputs.ts';
import { livenessOf } from '../runner/liveness.ts';
import type { Session } from '../runner/session.ts';
import { timetableOf } from '../runner/timetable.ts';
import { checkChannels, checkPing } from './delivery.ts';
import { checkSecrets, checkTiers } from './home.ts';
import { checkScheduler, checkService } from './service.ts';
import { checkSkill } from './skills.ts';
import { checkCalendars, checkItinerary, checkTasks, checkWeather } from './sources.ts';

export const doctor = command({
  usage: 'doctor',
  summary: 'try every source and channel, and give the remedy for each failure',
  example: 'doctor --send',
  input: z.object({ send: flag('also send a test message on each channel') }),
  async run(session: Session, { send = false }) {
    const timetable = await timetableOf(session);
    const { now, zone } = timetable;
    const reader = { ...session, now, dryRun: true };
    const liveness = await livenessOf(session, timetable);
    const checked = await Promise.all([
      checkSecrets(session),
      checkCalendars(reader, zone),
      checkTasks(reader, zone),
      checkItinerary(session, reader),
      checkWeather(session, reader, zone),
      checkPing(session),
      checkTiers(session),
      ...session.skills.map((skill) => checkSkill(session, skill)),
      checkChannels(session, send),
    ]);

    const results = [...checked.flat(), checkScheduler(liveness), ...checkService(session.home, liveness)];
    const failed = results.filter(({ status }) => status === 'failed').length;
    return {
      json: results,
      text: () => table(results.map(({ status, check, detail }) => [status, check, detail])),
      failures: failed > 0 ? [`${count(failed, 'check')} failed.`] : [],
    };
  },
});

export default [doctor];
