import { messageOf } from '../../rules/errors.ts';
import { localDate, localTime } from '../../rules/local-time.ts';
import { addDays } from '../../rules/time.ts';
import { count, oneLine } from '../../rules/wording.ts';
import { approvals } from '../../state/files/approvals.ts';
import { UNDATED_SECTION } from '../../state/files/brief-pending.ts';
import { blockedTasks } from '../_kit/approvals.ts';
import { daysFrom } from '../_kit/calendar/event.ts';
import { queueForBrief } from '../_kit/for-brief.ts';
import { remember } from '../_kit/memory.ts';
import { readAllTasks, readOwnerDay } from '../_kit/owner-sources.ts';
import type { SkillResult } from '../_kit/skill.ts';
import { byUrgency, isUndated, type Task, taskId, taskLabel } from '../_kit/tasks/lists.ts';
import { askForDueDates } from './due-dates.ts';
import { useGrants } from './grants.ts';
import type { Housekeeping } from './manifest.ts';
import { editMemory } from './memory-folder.ts';
import { permanentEntries } from './proposals.ts';
import { daySummary } from './summary.ts';
import { tidyLogs } from './tidy.ts';

async function queueUndated({ state }: Housekeeping, tasks: readonly Task[]): Promise<number> {
  // If the file cannot be read, the step before has already reported it.
  const blocked = blockedTasks((await state.read(approvals).catch(() => approvals.empty)).requests);
  const label = (task: Task) => [taskLabel(task), blocked.get(taskId(task))].filter(Boolean).join(' — ');
  const undated = new Map(
    tasks
      .filter(isUndated)
      .sort(byUrgency)
      .map((task) => [taskId(task), label(task)]),
  );
  const items = Array.from(undated, ([id, text]) => ({ id, section: UNDATED_SECTION, text }));
  await queueForBrief(state, items);
  return undated.size;
}

export async function run(context: Housekeeping): Promise<SkillResult> {
  const { home, now, zone, scheduled, dryRun } = context;
  const today = localDate(now, zone);
  // A run that is set for the small hours closes the day before.
  const isSmallHours =
    scheduled &&
    localTime(scheduled.dueAt, zone) < '12:00' &&
    localDate(scheduled.dueAt, zone) === scheduled.occurrence;
  const date = addDays(scheduled?.occurrence ?? today, isSmallHours ? -1 : 0);

  // Each part runs even if an earlier one failed.
  const failures: string[] = [];
  const failed = (error: unknown) => void failures.push(messageOf(error));
  failures.push(...((await useGrants(context).catch(failed)) ?? []));
  const { tasks, problems } = await readAllTasks(context, zone);
  const undated = await queueUndated(context, tasks).catch(failed);
  const asked = (await askForDueDates(context, tasks).catch(failed)) ?? 0;

  const summary = oneLine(
    daySummary(date, await readOwnerDay(context, daysFrom(date, zone)), tasks, problems),
  );
  const time = date < today ? '23:59' : localTime(now, zone);
  const tidied = await editMemory(home, dryRun, (memory) => {
    const done = tidyLogs(memory, { date, today, time, summary });
    return { ...done, offers: permanentEntries(memory, today, done.filed) };
  }).catch(failed);
  const { added = 0, refused = 0 } =
    (await remember(context, context.skill, ...(tidied?.offers ?? [])).catch(failed)) ?? {};

  failures.push(...(tidied?.skipped ?? []));
  if (!tidied || undated === undefined || failures.length > 0) throw new Error(failures.join(' '));
  const { duplicates, filed } = tidied;
  const done = [
    `${count(undated, 'undated task')} queued, ${count(duplicates, 'repeat')} removed, ${count(filed.length, 'day')} filed`,
    added > 0 && `${count(added, 'fact')} proposed`,
    asked > 0 && `${count(asked, 'due date')} asked about`,
  ];
  return {
    summary: `${done.filter(Boolean).join(', ')}.`,
    data: {
      date,
      summary,
      undated_tasks: undated,
      duplicates_removed: duplicates,
      days_filed: filed,
      facts_proposed: added,
      approvals_requested: asked,
    },
    warnings:
      refused > 0
        ? [`${count(refused, 'note')} not proposed for memory, for holding what looks like a credential.`]
        : [],
  };
}
