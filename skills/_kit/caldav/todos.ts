// A VTODO as a task. One that cannot be read is still listed, with its fault.

import { messageOf } from '../../../rules/errors.ts';
import { localDate } from '../../../rules/local-time.ts';
import { dateOfWall } from '../../../rules/time.ts';
import { oneLine } from '../../../rules/wording.ts';
import { calendarBudget } from '../calendar/budget.ts';
import { stamps } from '../calendar/entry.ts';
import { Properties } from '../calendar/properties.ts';
import { scan, undecoded } from '../calendar/scan.ts';
import { instantOf } from '../calendar/stamp.ts';
import { CalendarZones } from '../calendar/zones.ts';
import type { TaskLine } from '../tasks/line.ts';
import type { CalendarObject } from './objects.ts';

// The index is the to-do's PRIORITY, where 0 means none.
const PRIORITIES = [undefined, ...'AAAABCCCC'];

// When a Reminders list is upgraded, iCloud stops serving it and leaves two undated to-dos that say so.
const PLACEHOLDER_TITLES = new Set([
  'where are my reminders?',
  'the creator of this list has upgraded these reminders.',
  'wo sind meine erinnerungen?',
  'der ersteller dieser liste hat diese erinnerungen aktualisiert.',
]);
// Their notes link to Apple's article on the upgrade, in every language.
const ARTICLE = /support\.apple\.com\/(?:[\w-]+\/)?(?:HT210220|102457)\b/i;
// iCloud adds it to the name of such a list.
const WARNING_SIGN = '⚠';

/** The to-do itself, rather than a change to one of its repeats. */
function todoIn(text: string): Properties {
  const todos = text
    .split(/^BEGIN:VTODO[ \t]*$/im)
    .slice(1)
    .map((rest) => new Properties(rest.split(/^END:VTODO/im)[0] ?? ''));
  const todo = todos.find((properties) => !properties.has('RECURRENCE-ID')) ?? todos[0];
  if (!todo) throw new Error('it holds no to-do');
  return todo;
}

function dateOf(todo: Properties, name: string, zones: CalendarZones, zone: string): string | undefined {
  const stamp = stamps(todo, name, zones)[0]?.stamp;
  if (!stamp) return undefined;
  // A date, or a time in no zone, is the same day everywhere.
  return stamp.offsets ? localDate(instantOf(stamp, stamp.offsets), zone) : dateOfWall(stamp.wall);
}

function readTodo(bytes: Buffer, zone: string): { task: TaskLine; notes: string } {
  const text = undecoded(bytes);
  const todo = todoIn(text);
  const zones = new CalendarZones(scan(text).calendars[0]?.zones ?? [], '', zone, calendarBudget());
  const status = todo.keyword('STATUS');
  const task: TaskLine = {
    title: oneLine(todo.text('SUMMARY')) || '(no title)',
    done: status ? status === 'COMPLETED' || status === 'CANCELLED' : todo.has('COMPLETED'),
    priority: PRIORITIES[Number(todo.text('PRIORITY'))],
  };
  try {
    // Nothing records when a to-do was cancelled, but that is usually its last change.
    const finished = todo.has('COMPLETED') ? 'COMPLETED' : 'LAST-MODIFIED';
    if (task.done) task.doneOn = dateOf(todo, finished, zones, zone);
    task.due = dateOf(todo, 'DUE', zones, zone);
  } catch (error) {
    if (!task.done) task.fault = messageOf(error);
  }
  return { task, notes: todo.text('DESCRIPTION') };
}

/** Leaves out iCloud's placeholders. */
export function tasksIn(objects: readonly CalendarObject[], listName: string, zone: string): TaskLine[] {
  const todos = objects.map(({ file, read }): ReturnType<typeof readTodo> => {
    try {
      return readTodo(read(), zone);
    } catch (error) {
      return { task: { title: oneLine(file), done: false, fault: messageOf(error) }, notes: '' };
    }
  });
  const linking = new Set(todos.filter(({ task, notes }) => !task.due && ARTICLE.test(notes)));
  // A lone link in an ordinary list is one that the owner saved.
  const isUpgraded = listName.includes(WARNING_SIGN) || linking.size > 1;
  return todos
    .filter((todo) => !(isUpgraded && linking.has(todo)))
    .map(({ task }) => task)
    .filter(({ title, due }) => due || !PLACEHOLDER_TITLES.has(title.toLowerCase()));
}
