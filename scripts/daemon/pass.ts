// One minute of the daemon's work, in a process of its own.

import { ZONE_REASONS } from '../../rules/whereabouts.ts';
import { table } from '../../rules/wording.ts';
import { forgetStoppedDaemons } from '../../state/daemons/find.ts';
import type { Message } from '../../state/files/outbox.ts';
import { stopSignal } from '../commands/stop-signal.ts';
import { inChildProcess } from '../runner/child-process.ts';
import { findSkill } from '../runner/manifests.ts';
import { print, warn, warnOfBrokenConfig } from '../runner/output.ts';
import { failuresIn } from '../runner/reports.ts';
import { Runner } from '../runner/runner.ts';
import { openSession, type Session } from '../runner/session.ts';
import { deliveredIn, tick } from '../runner/tick.ts';
import { describeNext, timetableJson, timetableOf } from '../runner/timetable.ts';
import { CHAT_IS_WANTED, PASS_HAS_STARTED, type PassOptions } from './protocol.ts';

type Show = (event: object, text: string) => void;

// The callback swallows the error that comes if the daemon has gone.
const tellDaemon = (word: string) => process.send?.(word, undefined, undefined, () => {});

async function showGreeting(session: Session, delivered: readonly Message[], show: Show): Promise<void> {
  if (!delivered.some(({ skill }) => skill === 'morning-brief')) {
    const preview = await new Runner(session).runNow(findSkill(session, 'morning-brief'), 'manual');
    for (const text of preview.sent)
      show({ event: 'preview', text }, `Today's brief, as it stands:\n\n${text}\n`);
    for (const failure of failuresIn([preview])) warn(failure);
  }
  const timetable = await timetableOf(session);
  const { zone, source, skills } = timetable;
  const rows = skills.flatMap(({ skill, next }) =>
    next ? [[`  ${skill.name}`, describeNext(next, timetable)]] : [],
  );
  show(
    { event: 'running', home: session.home, zone, skills: skills.map(timetableJson) },
    `Next runs, in ${zone} (${ZONE_REASONS[source]}):\n${table(rows)}\n\nDaybell is running in ${session.home}. Ctrl-C stops it.\n`,
  );
}

async function isChatUnattended({ settings, store }: Session): Promise<boolean> {
  if (!settings.chat || !settings.channels?.telegram) return false;
  return (await import('../chat/poller-claim.ts')).isUnattended(store);
}

export async function makePass(
  program: string,
  { home, json, skew, greet, isNewHome }: PassOptions,
): Promise<number> {
  tellDaemon(PASS_HAS_STARTED);
  const options = {
    home,
    program,
    startHost: inChildProcess([program]),
    signal: stopSignal(),
    clock: () => Date.now() + skew,
  };
  const show: Show = (event, text) => print(json ? JSON.stringify(event) : text);
  if (greet && isNewHome) show({ event: 'created', home }, `Created your home in ${home}\n`);

  if (greet) forgetStoppedDaemons(home);
  const session = await openSession({ ...options, mode: 'schedule' });
  if (greet && !json) print('Reading your calendars and tasks…\n');
  if (session.configError && (greet || session.configErrorChanged)) warnOfBrokenConfig(session.configError);
  if (await isChatUnattended(session)) tellDaemon(CHAT_IS_WANTED);
  const reports = await tick(session);
  const delivered = deliveredIn(reports);
  for (const message of delivered) show({ event: 'message', ...message }, `${message.text}\n`);
  for (const failure of failuresIn(reports)) warn(failure);

  if (greet && !options.signal.aborted)
    await showGreeting(await openSession({ ...options, mode: 'preview' }), delivered, show);
  return 0;
}
