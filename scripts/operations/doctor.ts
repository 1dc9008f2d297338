// Tries everything that is configured, and gives the remedy for whatever fails.
import * as z from 'zod/mini';
import { count } from '../../rules/wording.ts';
import { checkChannels, checkPing } from '../doctor/delivery.ts';
import { checkSecrets, checkTiers } from '../doctor/home.ts';
import { checkScheduler, checkService } from '../doctor/service.ts';
import { checkSkills, checkWatching } from '../doctor/skills.ts';
import { checkCalendars, checkItinerary, checkTasks, checkWeather } from '../doctor/sources.ts';
import { livenessOf } from './liveness.ts';
import { operation, table } from './operation.ts';
import { outlookOf } from './outlook.ts';

export const doctor = operation(
  z.object({ send: z._default(z.boolean(), false) }),
  async (session, { send }) => {
    const outlook = await outlookOf(session);
    const { now, zone } = outlook;
    const reader = { ...session, now, dryRun: true };
    const liveness = await livenessOf(session, outlook);
    const checked = await Promise.all([
      checkSecrets(session),
      checkCalendars(reader, zone),
      checkTasks(reader, zone),
      checkItinerary(session, reader),
      checkWeather(session, reader, zone),
      checkPing(session),
      checkTiers(session),
      checkSkills(session),
      checkWatching(session, zone),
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
);
