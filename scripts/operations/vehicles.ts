import * as z from 'zod/mini';
import { findSkill } from '../runner/manifests.ts';
import { type Report, Runner } from '../runner/runner.ts';
import type { Session } from '../session.ts';
import { operation } from './operation.ts';

/** As a dry run, so that asking leaves no mark on what the next brief reports. */
export async function checkVehicles(session: Session): Promise<Report> {
  const preview: Session = { ...session, mode: 'preview' };
  return new Runner(preview).runNow(findSkill(preview, 'tessie-brief'), 'manual');
}

export const vehicleSummary = operation(z.object({}), async (session) => {
  const { finished, detail } = await checkVehicles(session);
  if (!finished) throw new Error(`Vehicles could not be checked: ${detail}`);
  return { json: finished.data, text: () => finished.summary };
});
