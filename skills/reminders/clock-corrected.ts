import type { Commanding } from './manifest.ts';
import { reminders } from './state.ts';
import { formatDue } from './wording.ts';

/** They are named and not moved: "in 30 minutes" was misread under a fast clock, but "on 9 March" was not. */
export default async function remindersInDoubt(
  { state, zone }: Commanding,
  isEarly: (instant: number) => boolean,
): Promise<string[]> {
  const lines = (await state.read(reminders)).reminders
    .filter((reminder) => isEarly(Date.parse(reminder.created_at)))
    .map(({ id, text, due_at }) => `- ${formatDue(Date.parse(due_at), zone)}: ${text} (${id})`);
  if (lines.length === 0) return [];
  return [
    'These reminders were set by the earlier clock. If a time is wrong, cancel it and set it again:',
    ...lines,
  ];
}
