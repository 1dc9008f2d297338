import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatSpan } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { table } from '../../rules/wording.ts';
import { command } from '../_kit/command.ts';
import { digest } from '../_kit/digest.ts';
import { findOne } from '../_kit/find.ts';
import { described } from '../_kit/inputs.ts';
import { waitingIn } from './due.ts';
import type { Commanding } from './manifest.ts';
import { MOST_REMINDERS, type Reminder, reminders } from './state.ts';
import { formatDue } from './wording.ts';

const LONGEST_SENTENCE = 1000;

const words = (missing: string) =>
  described(
    z
      .string()
      .check(
        z.trim(),
        z.minLength(1, missing),
        z.maxLength(LONGEST_SENTENCE, `This is longer than the limit of ${LONGEST_SENTENCE} characters.`),
      ),
    missing,
  );

const reminderJson = ({ id, text, due_at, zone, created_at }: Reminder) => ({
  id,
  text,
  due_at,
  zone,
  created_at,
});

const addReminder = command({
  usage: 'remind <text...>',
  summary: 'set a reminder, in the zone where you are',
  example: 'remind "tomorrow 9am call the dentist"',
  changes: 'adds',
  input: z.object({ text: words('Say when and what, such as "tomorrow 9am call the dentist".') }),
  tool: {
    name: 'add_reminder',
    description:
      'Sets a reminder for the owner, in their current zone, and answers with the time it understood.',
    isPublic: true,
    chat: {
      summary: 'such as "tomorrow 9am call the dentist"',
      isReadAsSent: true,
      reply: ({ text, json }: { text: string; json: Reminder }, now) =>
        Date.parse(json.due_at) <= now ? `${text}\nThat time has passed, so the reminder comes now.` : text,
      keepsLayout: true,
    },
  },
  async run(context: Commanding, input, { id: asker, seesAll }) {
    const { now, zone } = context;
    const { readReminder } = await import('./sentence.ts');
    const { at, text, note } = readReminder(context.secrets.redact(input.text), now, zone);
    // The id comes from the content, so that asking twice sets it once.
    const reminder = {
      id: digest(at, text).slice(0, 8),
      text,
      due_at: iso(at),
      zone,
      created_at: iso(now),
      set_by: seesAll ? undefined : asker,
    };

    await context.state.update(reminders, (file) => {
      const waiting = waitingIn(file, now);
      if (waiting.some(({ id }) => id === reminder.id)) return file;
      if (waiting.length >= MOST_REMINDERS)
        throw new UsageError(
          `${MOST_REMINDERS} reminders are waiting, which is the limit. Cancel one first.`,
        );
      return { reminders: [...file.reminders.filter(({ id }) => id !== reminder.id), reminder] };
    });
    const set = `Reminder ${reminder.id} is set for ${formatDue(at, zone)} (${zone}), in ${formatSpan(at - now)}: ${text}`;
    const lines = [set, note, !seesAll && 'It will be sent to the owner.'];
    const doubt = asker ? undefined : await context.whyHalted();
    const warnings = doubt ? [`It is sent only if Daybell is running then. ${doubt}`] : [];
    return { json: reminderJson(reminder), text: () => lines.filter(Boolean).join('\n'), warnings };
  },
});

const listReminders = command({
  usage: 'reminders list',
  isDefault: true,
  summary: 'list the reminders that are waiting, soonest first',
  example: 'reminders',
  whenConfigIsBroken: 'warn',
  tool: { name: 'list_reminders', chat: { summary: 'those that are waiting' } },
  async run({ state, now, zone }: Commanding) {
    const waiting = waitingIn(await state.read(reminders), now);
    const rows = () => waiting.map(({ id, due_at, text }) => [id, formatDue(Date.parse(due_at), zone), text]);
    return {
      json: waiting.map(reminderJson),
      text: () =>
        waiting.length > 0
          ? table([['Id', `Due (${zone})`, 'Reminder'], ...rows()])
          : 'No reminder is waiting.',
    };
  },
});

const cancelReminder = command({
  usage: 'reminders cancel <id...>',
  summary: 'cancel a reminder, given its id or words from its text',
  example: 'reminders cancel dentist',
  changes: 'removes',
  whenConfigIsBroken: 'warn',
  input: z.object({ id: words('Give its id, or words from its text.') }),
  tool: { name: 'cancel_reminder', quotes: 'list_reminders', chat: { summary: 'cancel one' } },
  async run(context: Commanding, input) {
    const chosenIn = (file: { reminders: Reminder[] }) =>
      findOne(input.id, waitingIn(file, context.now), {
        what: 'waiting reminder',
        remedy: 'See `daybell reminders list`.',
        idOf: ({ id }) => id,
        textOf: ({ text }) => text,
      });
    const { before } = await context.state.update(reminders, (file) => {
      const chosen = chosenIn(file);
      return { reminders: file.reminders.filter((reminder) => reminder !== chosen) };
    });
    const cancelled = chosenIn(before);
    return {
      json: reminderJson(cancelled),
      text: () => `Cancelled reminder ${cancelled.id}: ${cancelled.text}`,
    };
  },
});

export const summary = 'list and cancel reminders';
export default [addReminder, listReminders, cancelReminder];
