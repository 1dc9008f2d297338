import { iso } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import { calendarState, type SeenEvent } from '../../state/files/calendar-state.ts';
import { uniqueId } from '../../state/unique-id.ts';
import { readWithRevision } from '../_kit/revision.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { troublesAfter } from '../_kit/sources.ts';
import { dueReminders, fingerprintOf, isCurrent, quickHash } from './due.ts';
import type { checkCalendar } from './manifest.ts';
import { endOf, noticeOf } from './notice.ts';
import { reminderText } from './wording.ts';

function reminderKey({ start, uid, title }: SeenEvent): string {
  return `reminder:${iso(start)}:${quickHash(uid)}${quickHash(title)}`;
}

function keepsReminder(old: SeenEvent, { reminded, start, uid, title }: SeenEvent): boolean {
  return reminded && start === old.start && (uid === old.uid || title === old.title);
}

export async function run(context: Context<typeof checkCalendar>): Promise<SkillResult> {
  const { options, state, now, zone, send } = context;
  const stored = await readWithRevision(state, calendarState);
  const current = fingerprintOf(context);
  const last = stored.look;
  const { look, changes, problems } = isCurrent(last, current)
    ? { look: last, changes: [], problems: [] }
    : await (await import('./look.ts')).takeLook(context, last, current);

  const reported = options.report_changes ? changes : [];
  if (reported.length > 0) {
    const stale = last?.events.filter(
      (old) => old.reminded && !look.events.some((event) => keepsReminder(old, event)),
    );
    const notice = noticeOf(reported, now, zone);
    await send({
      key: `changes:${stored.revision}:${quickHash(notice.text)}`,
      ...notice,
      urgency: 'alert',
      supersedes: stale?.map(reminderKey) ?? [],
    });
  }
  const due = dueReminders(look, now, options.remind_minutes);
  for (const event of due) {
    const text = reminderText(event, zone);
    await send({ key: reminderKey(event), text, urgency: 'timely', expiresAt: endOf(event, zone) });
  }

  const events = look.events.map((event) => (due.includes(event) ? { ...event, reminded: true } : event));
  const next = {
    revision: reported.length > 0 ? uniqueId() : stored.revision,
    look: { ...look, events },
    troubles: troublesAfter(stored.troubles, problems, now),
  };
  if (JSON.stringify(next) !== JSON.stringify(stored)) await state.update(calendarState, () => next);

  const titles = (kind: string) =>
    changes.filter((change) => change.kind === kind).map(({ event }) => event.title);
  const tally = `${count(changes.length, 'change')} and ${count(due.length, 'reminder')}.`;
  return {
    summary: [tally, ...problems.map(({ text }) => text)].join('\n'),
    wakeAgent: changes.length > 0,
    data: {
      added: titles('added'),
      moved: titles('moved'),
      cancelled: titles('cancelled'),
      reminded: due.map(({ title }) => title),
      unreadable: Object.keys(look.unread),
    },
  };
}
