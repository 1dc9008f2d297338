// Whether anything is running this home's schedule. Every command and page that says so asks here.
import { forecast } from '../../rules/forecast.ts';
import { formatMoment, formatSpan } from '../../rules/local-time.ts';
import { MINUTE } from '../../rules/time.ts';
import { findDaemons } from '../../state/daemons/find.ts';
import { ask } from './manifests.ts';
import type { Session } from './session.ts';
import type { SkillTimetable, Timetable } from './timetable.ts';

// Cron and the daemon both make a pass every minute.
const OVERDUE_AFTER = 2 * MINUTE;
const HEARTBEAT_IS_OLD = 30 * MINUTE;
const START = 'Start it with `daybell start`, or keep it running with `daybell service install`.';

export const LIVENESS_WORDS = {
  working: 'Working',
  'catching-up': 'Catching up',
  'not-started': 'Not started',
  stopped: 'Stopped',
  overdue: 'Overdue',
  failing: 'Not working',
  unknown: 'Unknown',
};

export interface Liveness {
  /** The heartbeat's list of problems can be trusted only when this is `working`. */
  state: keyof typeof LIVENESS_WORDS;
  /** Whole sentences, with any remedy. */
  reason: string;
  /** Whether the next runs can be expected to happen. */
  willRun: boolean;
}

const running = (state: Liveness['state'], reason: string): Liveness => ({ state, reason, willRun: true });
const halted = (state: Liveness['state'], reason: string): Liveness => ({ state, reason, willRun: false });

function dueSince({ skill, record, verdict }: SkillTimetable, { now, itinerary }: Timetable): number {
  if (!skill.schedule || verdict?.standing !== 'due') return now;
  const { attempt, last, since } = record;
  // A run that was cut short has been owed all along.
  const from = attempt && !attempt.retry_at ? attempt.first_at : (last?.at ?? since);
  return forecast(skill.schedule, record, itinerary, Math.min(Date.parse(from), now)).next().value.at;
}

/** Names a run that a pass should have made by now, if there is one. */
async function overdueRun(session: Session, timetable: Timetable): Promise<string | undefined> {
  const { now, zone, skills } = timetable;
  const deadline = now - OVERDUE_AFTER;
  // The heartbeat is listed first, but any other run means more to the owner.
  const late = skills.findLast((entry) => dueSince(entry, timetable) < deadline);
  if (late) return `${late.skill.name} has been due since ${formatMoment(dueSince(late, timetable), zone)}`;

  const earlier = { ...session, clock: () => deadline };
  for (const { skill, record } of skills) {
    const hasJustRun = Date.parse(record.last?.at ?? '') >= deadline;
    if (skill.whenOverdue && !hasJustRun && (await ask(earlier, skill, 'isWanted'))) return skill.whenOverdue;
  }
  return undefined;
}

/** `timetable` must hold every skill. */
export async function livenessOf(session: Session, timetable: Timetable): Promise<Liveness> {
  const known = findDaemons(session.home);
  const present = known.filter(({ health }) => health !== 'killed');
  const hasDaemon = present.some(({ health, fault }) => health === 'live' && !fault);
  if (known.length > 0 && present.length === 0) {
    const fault = known.find(({ fault }) => fault)?.fault;
    return halted('stopped', `The daemon has stopped, so nothing is run or sent. ${fault ?? START}`);
  }
  const [ailing] = hasDaemon ? [] : present;
  if (ailing) {
    const silence = `The daemon, process ${ailing.pid}, has not finished a pass for some minutes. Unless this machine has just woken, end it and start Daybell again.`;
    return halted('failing', ailing.fault ?? silence);
  }

  const { last, attempt } = timetable.skills.find(({ skill }) => skill.name === 'heartbeat')?.record ?? {};
  const isBusy = hasDaemon || timetable.skills.some(({ record }) => record.attempt?.claim);
  if (!last) {
    return isBusy
      ? running('catching-up', 'The first heartbeat has not finished yet.')
      : halted('not-started', `No heartbeat has run yet. ${START}`);
  }
  const age = timetable.now - Date.parse(last.at);
  if (age < -MINUTE)
    return running('unknown', 'The last heartbeat is dated later than now. Check this machine’s clock.');

  const heartbeat = `The last heartbeat was ${age < MINUTE ? 'just now' : `${formatSpan(age)} ago`}`;
  const overdue = await overdueRun(session, timetable);
  if (overdue && !isBusy) {
    const remedy = `If cron runs Daybell, check it with \`daybell doctor\`. Otherwise run \`daybell start\` or \`daybell service install\`.`;
    return halted('overdue', `${heartbeat}, and ${overdue}. ${remedy}`);
  }
  if (attempt?.claim && (age > HEARTBEAT_IS_OLD || last.outcome !== 'ok'))
    return running('catching-up', `${heartbeat}, and the next is running now.`);
  if (overdue) return running('catching-up', `${heartbeat}, and ${overdue}. It should run within a minute.`);
  return last.outcome === 'ok'
    ? running('working', `${heartbeat}.`)
    : running('failing', 'The last heartbeat did not finish. See `daybell why heartbeat`.');
}
