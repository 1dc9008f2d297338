// What the page's buttons do. Each is the operation behind a command.
import { messageOf, UsageError } from '../../rules/errors.ts';
import { logCommand } from '../command-log.ts';
import { approve, askAgain, deny, revoke } from '../operations/approvals.ts';
import { dismiss } from '../operations/dismiss.ts';
import type { Operation } from '../operations/operation.ts';
import { retryOutbox } from '../operations/outbox.ts';
import { pauseWatch, resumeWatch } from '../operations/watches.ts';
import type { Session } from '../session.ts';
import type { OpenSession } from './readings.ts';

interface Action {
  operation: Operation;
  /** Input that the form does not carry. */
  fixed?: object;
  /** As on the command line, the others are refused while config.yaml is broken. */
  bearsBrokenConfig?: boolean;
}

export const ACTIONS = {
  retry: { operation: retryOutbox },
  dismiss: { operation: dismiss, bearsBrokenConfig: true },
  undismiss: { operation: dismiss, fixed: { undo: true }, bearsBrokenConfig: true },
  pause: { operation: pauseWatch, bearsBrokenConfig: true },
  resume: { operation: resumeWatch, bearsBrokenConfig: true },
  approve: { operation: approve },
  deny: { operation: deny, bearsBrokenConfig: true },
  revoke: { operation: revoke, bearsBrokenConfig: true },
  ask: { operation: askAgain },
} satisfies Record<string, Action>;

export interface Notice {
  succeeded: boolean;
  text: string;
}

export async function act(open: OpenSession, name: keyof typeof ACTIONS, form: object): Promise<Notice> {
  const action: Action = ACTIONS[name];
  let session: Session | undefined;
  const notice = (succeeded: boolean, text: string) => ({
    succeeded,
    text: session?.secrets.redact(text) ?? text,
  });
  try {
    session = await open('write');
    if (session.configError && !action.bearsBrokenConfig) throw new UsageError(session.configError);
    const {
      text,
      subject,
      warnings = [],
      failures = [],
    } = await action.operation(session, { ...form, ...action.fixed });
    await logCommand(session, `${name} (dashboard)`, { subject });
    return notice(failures.length === 0, [text(), ...warnings, ...failures].join('\n'));
  } catch (error) {
    return notice(false, messageOf(error));
  }
}
