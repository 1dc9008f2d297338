// One line of a todo.txt file or of a Markdown checklist.
import { messageOf } from '../../../rules/errors.ts';
import { leadingDate } from '../../../rules/typed-dates.ts';
import { oneLine } from '../../../rules/wording.ts';

export type TaskFormat = 'todo.txt' | 'markdown';

export interface TaskLine {
  title: string;
  done: boolean;
  doneOn?: string;
  /** When an open task was written, if its line says. */
  created?: string;
  priority?: string;
  due?: string;
  /** Why its due date could not be read. The task is then neither dated nor undated. */
  fault?: string;
}

export const CHECKBOX = /^([\s>]*(?:[-*+]|\d+[.)])\s*)\[(.?)\](?!\()\s*/;
const TODO_PREFIX =
  /^(?<done>x\s+|X\s+(?![Rr]ays?\b))?(?:\((?<priority>[A-Za-z])\)\s+)?(?<first>\d{4}-\d\d-\d\d\s+)?(?:\d{4}-\d\d-\d\d\s+)?/;
const DUE_MARKS = /(?:(?<![\p{L}\p{N}])due ?[:\uff1a]{1,2}|[📅📆🗓]\ufe0f?)\s*/giu;

// The other marks of Obsidian's Tasks plug-in.
const DONE_MARK = /✅\ufe0f?\s*(\d{4}-\d\d-\d\d)/u;
const CREATED_MARK = /➕\ufe0f?\s*(\d{4}-\d\d-\d\d)/u;
const PRIORITY_MARK = /[🔺⏫🔼]\ufe0f?/u;
const UNUSED_MARKS = /[⏳🛫➕]\ufe0f?\s*\d{4}-\d\d-\d\d|[🔽⏬]\ufe0f?|\s\^[\w-]+$/gu;
const PRIORITIES: Record<string, string> = { '🔺': 'A', '⏫': 'B', '🔼': 'C' };

/** A due date is a date wherever it is read, so a time of day after it is not converted. */
function takeDue(text: string): Pick<TaskLine, 'title' | 'due' | 'fault'> {
  const marks = [...text.matchAll(DUE_MARKS)];
  let fault: string | undefined;
  for (const mark of marks.slice(0, 5)) {
    const after = text.slice(mark.index + mark[0].length);
    try {
      const { date, rest } = leadingDate(after.slice(0, 60));
      const remainder = (rest + after.slice(60)).replace(/^T\d[\d:.]*(Z|[+-][\d:]+)?/i, '');
      const title = `${text.slice(0, mark.index)}${remainder}`.replace(/\(\)|\[\]| (?=[,;.](\s|$))/, '');
      return { title, due: date };
    } catch (error) {
      // "Amount due: 40" is prose, where "due:40" and "due: 3/4/2027" are attempts at a date.
      const isProse =
        !/[:\uff1a]$/.test(mark[0]) &&
        !/^(\d+[-/.]\d+[-/.]\d|today|tomorrow)/i.test(after) &&
        (/due/i.test(mark[0]) || mark.index === 0);
      if (!isProse) fault ??= messageOf(error);
    }
  }
  return { title: text, fault };
}

/** Undefined for a line that is not a task. */
export function parseTaskLine(line: string, format: TaskFormat): TaskLine | undefined {
  const box = CHECKBOX.exec(line);
  if (!box && (format === 'markdown' || /^\s*(#+(\s|$)|[-=_*]{3,}\s*$)/.test(line))) return undefined;

  const text = line.slice(box?.[0].length).trim();
  // Beside a checkbox, a leading x or date is part of the title.
  const prefix = (box ? /^(?:\((?<priority>[A-Za-z])\)\s+)?/ : TODO_PREFIX).exec(text);
  const { done, priority, first } = prefix?.groups ?? {};
  const body = text.slice(prefix?.[0].length);
  const { title, due, fault } = takeDue(
    body.replace(UNUSED_MARKS, '').replace(DONE_MARK, '').replace(PRIORITY_MARK, ''),
  );
  if (!oneLine(title) && !due) return undefined;

  const isDone = box ? /[xX✓✔-]/.test(box[2] ?? '') : done !== undefined;
  return {
    title: oneLine(title) || '(no title)',
    done: isDone,
    doneOn: isDone ? (first?.trim() ?? DONE_MARK.exec(body)?.[1]) : undefined,
    created: isDone ? undefined : (first?.trim() ?? CREATED_MARK.exec(body)?.[1]),
    priority:
      priority?.toUpperCase() ?? PRIORITIES[PRIORITY_MARK.exec(body)?.[0].replace('\ufe0f', '') ?? ''],
    due,
    fault: isDone ? undefined : fault,
  };
}
