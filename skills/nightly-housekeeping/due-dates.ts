// Asks to give a due date to each undated task whose title names one.
import { isOpen, modeOf, REQUEST_LIFE } from '../../rules/approvals.ts';
import { formatMoment, localDate } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import { type Approvals, approvals, type Request } from '../../state/files/approvals.ts';
import { describeAction } from '../_kit/approvals.ts';
import { digest } from '../_kit/digest.ts';
import { holdsCredential } from '../_kit/memory.ts';
import { isUndated, type Task, taskId } from '../_kit/tasks/lists.ts';
import { recordStatus } from './grants.ts';
import type { Housekeeping } from './manifest.ts';
import { namedDate } from './named-date.ts';

// Expired requests count too, so an owner who never answers is not asked night after night.
const MOST_OPEN = 50;
const CLOSED_KEPT = 1000;

/** The requests that could be made now, with the soonest date first. */
function unasked(
  tasks: readonly Task[],
  { requests, rounds }: Approvals,
  { now, zone }: Housekeeping,
): Request[] {
  const today = localDate(now, zone);
  // An answer follows its task to another list or priority.
  const subject = (title: string, created?: string | null) => `${created ?? ''} ${title}`;
  const asked = new Set(
    requests.flatMap(({ status, target, scope }) =>
      status === 'lapsed' || (status === 'used' && scope.due < today)
        ? []
        : subject(target.title, scope.created),
    ),
  );
  const dated = new Set(tasks.flatMap((task) => (task.due && !task.done ? task.due + taskId(task) : [])));
  const found = tasks.flatMap((task): Request[] => {
    const { list, title, priority = null, created } = task;
    if (task.line === undefined || !isUndated(task) || asked.has(subject(title, created))) return [];
    const due = namedDate(title, { today, created });
    if (!due || dated.has(due + taskId(task))) return [];
    asked.add(subject(title, created));
    return [
      {
        // A rerun after a crash makes the same id, so the message is not sent twice.
        id: digest(rounds, list, title, priority, created, due).slice(0, 8),
        action: 'set-due-date',
        target: { list, title },
        scope: { due, priority, created: created ?? null },
        status: 'pending',
        requested_at: iso(now),
        decided_at: null,
        expires_at: iso(now + REQUEST_LIFE),
      },
    ];
  });
  return found.sort((a, b) => Date.parse(a.scope.due) - Date.parse(b.scope.due));
}

function question(first: Request, others: number, heldBack: number, zone: string): string {
  return [
    `May I ${describeAction(first)}?`,
    `Yes: daybell approvals approve ${first.id}`,
    `No: daybell approvals deny ${first.id}`,
    `Without an answer by ${formatMoment(Date.parse(first.expires_at), zone)}, nothing is changed.`,
    others > 0 && `${count(others, 'more request')} like it: daybell approvals list`,
    heldBack > 0 && `${count(heldBack, 'further task')} can be asked about once some are answered.`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Sends one message at most. Returns how many requests it made. */
export async function askForDueDates(context: Housekeeping, tasks: readonly Task[]): Promise<number> {
  const { state, settings, secrets, zone } = context;
  if (modeOf(settings.approvals) === 'locked') return 0;
  const stored = await state.read(approvals);
  const room = MOST_OPEN - stored.requests.filter(({ status }) => isOpen(status)).length;
  const waiting = room > 0 ? unasked(tasks, stored, context) : [];
  const fresh: Request[] = [];
  for (const request of waiting)
    if (fresh.length < room && !holdsCredential(secrets, request.target.title)) fresh.push(request);
  const [first] = fresh;
  if (!first) return 0;

  await context.send({
    key: `approval:${first.id}`,
    text: question(first, fresh.length - 1, fresh.length < room ? 0 : waiting.length - room, zone),
    urgency: 'alert',
    expiresAt: Date.parse(first.expires_at),
    subject: first.id,
    topic: first.id,
    approval: first.id,
  });
  await state.update(approvals, ({ requests, rounds }) => {
    const closed = requests.filter(({ status }) => status === 'used' || status === 'lapsed');
    const oldest = new Set(closed.slice(0, -CLOSED_KEPT));
    const added = fresh.filter(({ id }) => !requests.some((known) => known.id === id));
    return {
      requests: [...requests.filter((request) => !oldest.has(request)), ...added],
      rounds: rounds + 1,
    };
  });
  for (const request of fresh) recordStatus(context, request);
  return fresh.length;
}
