import { localDate, localTime, whenClocksReach } from './local-time.ts';
import { addDays } from './time.ts';

/** From one time of day up to another, across midnight if need be. */
export interface Hours {
  from: string;
  to: string;
}

export function isWithin({ from, to }: Hours, now: number, zone: string): boolean {
  const time = localTime(now, zone);
  return from <= to ? from <= time && time < to : from <= time || time < to;
}

/** An alert can wait for morning. A timely message, such as the brief, cannot. */
export type Urgency = 'alert' | 'timely';

function nextEnd({ to }: Hours, now: number, zone: string): number {
  const today = localDate(now, zone);
  return whenClocksReach(localTime(now, zone) < to ? today : addDays(today, 1), to, zone);
}

interface Waiting {
  urgency: Urgency;
  lines?: { needed_by: string; expires_at: string }[];
}

/** An alert is not held if any of its news would come too late in the morning. */
export function isHeld(message: Waiting, quietHours: Hours | undefined, now: number, zone: string): boolean {
  if (message.urgency === 'timely' || !quietHours || !isWithin(quietHours, now, zone)) return false;
  const morning = nextEnd(quietHours, now, zone);
  return !message.lines?.some(
    (line) => now < Date.parse(line.expires_at) && Date.parse(line.needed_by) < morning,
  );
}
