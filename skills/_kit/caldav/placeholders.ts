// When a Reminders list is upgraded, iCloud stops serving it over CalDAV and leaves two undated to-dos that say so.
import type { TaskLine } from '../tasks/line.ts';

const TITLES = new Set([
  'where are my reminders?',
  'the creator of this list has upgraded these reminders.',
  'wo sind meine erinnerungen?',
  'der ersteller dieser liste hat diese erinnerungen aktualisiert.',
]);
// Their notes link to Apple's article on the upgrade, in every language.
const ARTICLE = /support\.apple\.com\/(?:[\w-]+\/)?(?:HT210220|102457)\b/i;
// iCloud adds it to the name of such a list.
const WARNING_SIGN = '⚠';

export interface Todo {
  task: TaskLine;
  notes: string;
}

export function withoutPlaceholders(listName: string, todos: readonly Todo[]): TaskLine[] {
  const linking = new Set(todos.filter(({ task, notes }) => !task.due && ARTICLE.test(notes)));
  // A lone link in an ordinary list is one that the owner saved.
  const isUpgraded = listName.includes(WARNING_SIGN) || linking.size > 1;
  return todos
    .filter((todo) => !(isUpgraded && linking.has(todo)))
    .map(({ task }) => task)
    .filter(({ title, due }) => due || !TITLES.has(title.toLowerCase()));
}
