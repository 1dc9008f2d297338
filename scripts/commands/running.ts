import * as z from 'zod/mini';
import { isFailure } from '../../rules/run-record.ts';
import { command } from '../../skills/_kit/command.ts';
import { flag } from '../../skills/_kit/inputs.ts';
import { findDaemons, forgetStoppedDaemons } from '../../state/daemons/find.ts';
import { findSkill } from '../runner/manifests.ts';
import { failuresIn, warningsIn } from '../runner/reports.ts';
import { Runner } from '../runner/runner.ts';
import type { Session } from '../runner/session.ts';
import { deliveredIn, tick as tickOnce } from '../runner/tick.ts';

/** A tick that nobody typed shows that cron has taken over from a daemon that stopped. */
function noteTakeoverByCron(home: string): void {
  if (findDaemons(home).length > 0 && !process.getBuiltinModule('node:tty').isatty(0))
    forgetStoppedDaemons(home);
}

/** Prints only the messages that it delivers, so that system cron has nothing else to mail. */
export const tick = command({
  usage: 'tick',
  summary: 'run what is due, deliver what is queued, and exit',
  example: 'tick --home /tmp/trial --now 2027-01-04T08:00:00Z',
  changes: 'schedule',
  showsOnlyState: true,
  whenConfigIsBroken: 'fail',
  runsSkills: true,
  logsItself: true,
  async run(session: Session) {
    noteTakeoverByCron(session.home);
    const reports = await tickOnce(session);
    const delivered = deliveredIn(reports);
    return {
      json: {
        ran: reports.map(({ skill, occurrence, outcome, detail }) => ({
          skill,
          occurrence,
          outcome,
          detail,
        })),
        delivered,
      },
      text: () => delivered.map(({ text }) => text).join('\n\n'),
      failures: failuresIn(reports),
    };
  },
});

export const run = command({
  usage: 'run <skill>',
  summary: 'run one skill now, without using up its scheduled run',
  example: 'run morning-brief --dry-run',
  changes: 'adds',
  runsSkills: true,
  logsItself: true,
  input: z.object({ skill: z.string(), dryRun: flag('show what it would send, and change nothing') }),
  async run(session: Session, { skill }) {
    const wanted = findSkill(session, skill);
    if (wanted.fault) throw new Error(`${wanted.name} cannot run. ${wanted.fault}`);
    const runner = new Runner(session);
    const { finished, outcome, detail, wouldQueue = [] } = await runner.runByHand(wanted);
    const messages = runner.reports.flatMap(({ sent }) => sent);
    const isDryRun = session.mode === 'preview';
    if (!isDryRun) await runner.runIfWanted('deliver');
    if (!finished) throw new Error(`${skill} ${isFailure(outcome) ? 'failed' : 'did not finish'}: ${detail}`);

    const queued = wouldQueue.map(({ section, text }) => `\n${section}: ${text}`).join('');
    return {
      json: {
        wake_agent: finished.wakeAgent ?? false,
        data: isDryRun
          ? { ...finished.data, would_send: messages, ...(queued && { would_queue: wouldQueue }) }
          : finished.data,
      },
      text: () =>
        (messages.join('\n\n') || finished.summary) + (queued && `\n\nFor the next brief:${queued}`),
      warnings: isDryRun ? ['Dry run: nothing was sent or changed.'] : warningsIn(runner.reports),
      failures: failuresIn(runner.reports),
    };
  },
});

export default [tick, run];
