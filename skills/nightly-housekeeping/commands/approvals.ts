import * as z from 'zod/mini';
import { DECISIONS, type Decision, isOpen, modeOf, type Status } from '../../../rules/approvals.ts';
import { UsageError } from '../../../rules/errors.ts';
import { formatMoment } from '../../../rules/local-time.ts';
import { iso } from '../../../rules/time.ts';
import { type ActivityEvent, logActivity } from '../../../state/activity.ts';
import { approvals, type Request } from '../../../state/files/approvals.ts';
import { withdraw } from '../../../state/files/outbox.ts';
import { describeAction, withCurrentStatus } from '../../_kit/approvals.ts';
import { type Answer, command } from '../../_kit/command.ts';
import { flag } from '../../_kit/inputs.ts';
import { closeEnded, type GrantContext, holdingGrants, storeStatuses, useGrant } from '../grants.ts';
import type { Commanding } from '../manifest.ts';

const LOCKED = 'The mode is locked, so nothing is asked or changed. See approvals.mode in config.yaml.';

function statusText({ id, status, expires_at }: Request, zone: string): string {
  const until = formatMoment(Date.parse(expires_at), zone);
  const texts: Record<Status, string> = {
    pending: `waiting for you until ${until}: \`daybell approvals approve ${id}\`, or \`deny\``,
    granted: `granted until ${until}, for the next housekeeping run: \`daybell approvals revoke ${id}\` stops it`,
    expired: `expired, so the task is blocked: \`daybell approvals ask ${id}\` opens it again, and \`deny\` ends it`,
    used: 'approved and written; to undo it, edit the task',
    denied: 'denied, and will not be asked again',
    revoked: `revoked: \`daybell approvals ask ${id}\` opens it again`,
    lapsed: 'lapsed, since the task was edited, finished or removed',
  };
  return texts[status];
}

function requestJson(request: Request) {
  return { ...request, summary: describeAction(request), blocked: request.status === 'expired' };
}

function describe(request: Request, zone: string): string {
  return `${request.id}  ${describeAction(request)}\n  ${statusText(request, zone)}`;
}

const listApprovals = command({
  usage: 'approvals list',
  isDefault: true,
  summary: 'list requests, unused grants, and tasks blocked by an expired request',
  example: 'approvals list --all',
  whenConfigIsBroken: 'warn',
  input: z.object({ all: flag('used, denied, revoked and lapsed ones too') }),
  tool: {
    name: 'list_approvals',
    isChatOnly: true,
    reach: 'owner',
    chat: { summary: 'requests and grants' },
  },
  async run(context: Commanding, { all }) {
    const { zone } = context;
    const mode = modeOf(context.settings.approvals);
    const { requests } = await context.state.read(approvals);
    const shown = withCurrentStatus(requests, context).filter(({ status }) => all || isOpen(status));
    return {
      json: shown.map(requestJson),
      text: () =>
        [
          mode === 'locked'
            ? LOCKED
            : 'The mode is readonly: Daybell asks before it changes a task list by itself.',
          shown.map((request) => describe(request, zone)).join('\n') || 'Nothing needs your permission.',
        ].join('\n'),
    };
  },
});

async function storeDecision(
  granting: GrantContext,
  id: string,
  decision: Decision,
  zone: string,
): Promise<Request> {
  const rule = DECISIONS[decision];
  const request = (await closeEnded(granting)).find((known) => known.id === id);
  if (!request) throw new UsageError('No request has that id. See `daybell approvals list --all`.');
  // A button pressed twice is no mistake, and must not lengthen a grant.
  if (request.status === rule.to || (decision === 'approve' && request.status === 'used')) return request;
  if (!rule.from.some((status) => status === request.status))
    throw new UsageError(`Nothing was changed. Request ${id} is ${statusText(request, zone)}.`);

  const decided: Request = {
    ...request,
    status: rule.to,
    decided_at: rule.to === 'pending' ? null : iso(granting.now),
    expires_at: 'life' in rule ? iso(granting.now + rule.life) : request.expires_at,
  };
  await storeStatuses(granting, [request], [decided]);
  return decided;
}

async function decide(
  context: Commanding,
  decision: Decision,
  id: string,
  writesNow = false,
): Promise<Answer> {
  const { home, settings, state, now, zone, dryRun } = context;
  if (modeOf(settings.approvals) === 'locked' && 'life' in DECISIONS[decision]) throw new UsageError(LOCKED);
  const events: ActivityEvent[] = [];
  const granting: GrantContext = { ...context, record: (event) => void events.push(event) };
  let failure: string | undefined;
  try {
    const request = await holdingGrants(granting, async () => {
      const decided = await storeDecision(granting, id, decision, zone);
      if (writesNow) failure = await useGrant(granting, decided);
      // A reopened request may have lost its task meanwhile.
      return (await closeEnded(granting)).find((known) => known.id === id) ?? decided;
    });
    // The question may still be waiting out quiet hours.
    if (request.status !== 'pending') await withdraw(state, context.skill, id);
    return {
      json: requestJson(request),
      text: () => describe(request, zone),
      failures: failure ? [failure] : [],
    };
  } finally {
    if (events.length > 0 && !dryRun) {
      logActivity(home, {
        skill: 'approvals',
        occurrence: 'manual',
        started_at: iso(now),
        outcome: failure ? 'failed' : 'ok',
        zone,
        detail: failure ?? `${decision} ${id}`,
        events,
      });
    }
  }
}

const byId = z.object({ id: z.string().check(z.trim(), z.toLowerCase()) });

function decisionCommand(decision: Decision, name: string, summary: string, inChat: string) {
  return {
    usage: `approvals ${decision} <id>`,
    summary,
    example: `approvals ${decision} 5be02d41`,
    input: byId,
    changes: decision === 'ask' ? 'adds' : 'removes',
    // A refusal needs no valid configuration, since it only prevents a write.
    whenConfigIsBroken: 'life' in DECISIONS[decision] ? undefined : 'warn',
    action: decision,
    tool: { name, isChatOnly: true, reach: 'owner', omits: ['later'], chat: { summary: inChat } },
    run: (context: Commanding, { id }: z.output<typeof byId>) => decide(context, decision, id),
  } as const;
}

export const summary = 'answer requests, and list and revoke grants';
export default [
  listApprovals,
  command({
    ...decisionCommand('approve', 'approve', 'grant one request, and carry it out', 'approve one'),
    input: z.extend(byId, { later: flag('leave it to the next housekeeping run, and revocable until then') }),
    run: (context: Commanding, { id, later }) => decide(context, 'approve', id, !later),
  }),
  command(decisionCommand('deny', 'deny', 'refuse a request; it is never asked again', 'deny it')),
  command(
    decisionCommand('revoke', 'revoke', 'take back a grant that has not been used', 'take a grant back'),
  ),
  command(decisionCommand('ask', 'ask_again', 'open an expired or revoked request again', 'open it again')),
];
