import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatSpan } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { firstThree, quote } from '../../rules/wording.ts';
import { digest } from '../../skills/_kit/digest.ts';
import { isWaiting } from '../../skills/reminders/standing.ts';
import { formatDue } from '../../skills/reminders/wording.ts';
import { MOST_REMINDERS, type Reminder, reminders } from '../../state/files/reminders.ts';
import { livenessOf } from './liveness.ts';
import { operation, table } from './operation.ts';
import { outlookOf } from './outlook.ts';

const LONGEST_SENTENCE = 1000;

const words = (missing: string) =>
  z
    .string()
    .check(
      z.trim(),
      z.minLength(1, missing),
      z.maxLength(LONGEST_SENTENCE, `This is longer than the limit of ${LONGEST_SENTENCE} characters.`),
    );

const shown = ({ id, text, due_at, zone, created_at }: Reminder) => ({ id, text, due_at, zone, created_at });

const waitingIn = (file: { reminders: Reminder[] }, now: number) =>
  file.reminders
    .filter((reminder) => isWaiting(reminder, now))
    .sort((a, b) => Date.parse(a.due_at) - Date.parse(b.due_at));

export const addReminder = operation(
  z.object({ text: words('Say when and what, such as "tomorrow 9am call the dentist".') }),
  async (session, input, { id: asker, seesAll }) => {
    const now = session.clock();
    const zone = await session.zone(now);
    const { readReminder } = await import('../../skills/reminders/sentence.ts');
    const { at, text, note } = readReminder(session.secrets.redact(input.text), now, zone);
    // Named by its content, so that asking twice sets it once.
    const reminder = {
      id: digest(at, text).slice(0, 8),
      text,
      due_at: iso(at),
      zone,
      created_at: iso(now),
      set_by: seesAll ? undefined : asker,
    };

    await session.asOwner.update(reminders, (file) => {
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
    const liveness = asker ? undefined : await livenessOf(session, await outlookOf(session));
    const warnings =
      liveness?.willRun === false ? [`It is sent only if Daybell is running then. ${liveness.reason}`] : [];
    return { json: shown(reminder), text: () => lines.filter(Boolean).join('\n'), warnings };
  },
);

export const listReminders = operation(z.object({}), async (session) => {
  const now = session.clock();
  const zone = await session.zone(now);
  const waiting = waitingIn(await session.asOwner.read(reminders), now);
  const rows = () => waiting.map(({ id, due_at, text }) => [id, formatDue(Date.parse(due_at), zone), text]);
  return {
    json: waiting.map(shown),
    text: () =>
      waiting.length > 0
        ? table([['Id', `Due (${zone})`, 'Reminder'], ...rows()])
        : 'No reminder is waiting.',
  };
});

/** By whole words, so that "all" is not found in "call". The segmenter also splits scripts that use no spaces. */
function holdingWords(typed: string): (reminder: Reminder) => boolean {
  const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
  const spaced = (text: string) => {
    const pieces = [...segmenter.segment(text.toLowerCase())];
    return ` ${pieces.flatMap(({ segment }) => (/^[\s\p{P}]+$/u.test(segment) ? [] : segment)).join(' ')} `;
  };
  const wanted = spaced(typed);
  return ({ text }) => spaced(text).includes(wanted);
}

function findReminder(waiting: readonly Reminder[], typed: string): Reminder {
  const wanted = typed.toLowerCase();
  const [found, ...rivals] = waiting.some(({ id }) => id === wanted)
    ? waiting.filter(({ id }) => id === wanted)
    : waiting.filter(holdingWords(typed));
  if (!found)
    throw new UsageError(`No waiting reminder matches ${quote(typed)}. See \`daybell reminders list\`.`);
  if (rivals.length === 0) return found;
  const choices = firstThree([found, ...rivals].map(({ id, text }) => `${id} ${quote(text)}`));
  throw new UsageError(`${quote(typed)} matches ${choices}. Give one id.`);
}

export const cancelReminder = operation(
  z.object({ id: words('Give its id, or words from its text.') }),
  async (session, input) => {
    const now = session.clock();
    const chosenIn = (file: { reminders: Reminder[] }) => findReminder(waitingIn(file, now), input.id);
    const { before } = await session.asOwner.update(reminders, (file) => {
      const chosen = chosenIn(file);
      return { reminders: file.reminders.filter((reminder) => reminder !== chosen) };
    });
    const cancelled = chosenIn(before);
    return { json: shown(cancelled), text: () => `Cancelled reminder ${cancelled.id}: ${cancelled.text}` };
  },
);
