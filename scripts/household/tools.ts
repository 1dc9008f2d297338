// Every tool that chat and MCP have. An operation that is not here cannot be reached from either.
import { UNTIL_HELP } from '../../rules/snooze.ts';
import type { Unconfirmed } from '../operations/watches.ts';
import { CHAT_TOOLS } from './chat-tools.ts';
import type { Tool } from './tool.ts';

const memory = () => import('../operations/memory.ts');
const reminders = () => import('../operations/reminders.ts');
const tasks = () => import('../operations/tasks.ts');
const tiers = () => import('../operations/tiers.ts');
const watches = () => import('../operations/watches.ts');

const DAY = 'A date as YYYY-MM-DD, today, tomorrow, yesterday, or a weekday for the next such day';

const THE_DAY: Tool[] = [
  {
    name: 'get_brief',
    description: 'The brief for today, or a preview of another day’s. It sends nothing and changes nothing.',
    load: async () => (await import('../operations/brief.ts')).brief,
    fields: { day: `${DAY}. Today if left out.` },
  },
  {
    name: 'get_agenda',
    description: 'One day’s events from the owner’s calendars.',
    load: async () => (await import('../operations/agenda.ts')).agenda,
    fields: {
      day: `${DAY}. Today if left out.`,
      zone: 'An IANA zone such as Europe/Berlin. The owner’s current zone if left out.',
    },
  },
  {
    name: 'get_status',
    description:
      'The current time and zone, and whether Daybell is running. The owner also gets each skill’s runs and what needs attention.',
    load: async () => (await import('../operations/status.ts')).status,
  },
  {
    name: 'vehicle_summary',
    description: 'Alerts for the owner’s vehicles, and which checks are unknown. It wakes no vehicle.',
    load: async () => (await import('../operations/vehicles.ts')).vehicleSummary,
    reach: 'named',
  },
  {
    name: 'add_note',
    description: 'Adds a line to today’s log.',
    load: async () => (await import('../operations/note.ts')).note,
    fields: { text: 'The note.' },
    writes: 'adds',
    only: 'chat',
    isPublic: true,
  },
];

const TASKS: Tool[] = [
  {
    name: 'list_tasks',
    description: 'Open tasks, soonest first, with their ids.',
    load: async () => (await tasks()).listTasks,
    fields: { all: 'Finished ones too.' },
  },
  {
    name: 'add_task',
    description: 'Adds a task to the owner’s first list.',
    load: async () => (await tasks()).addTask,
    fields: { text: 'What is to be done.', due: `${DAY}.`, priority: 'One letter. A is the highest.' },
    writes: 'adds',
    isPublic: true,
  },
  {
    name: 'complete_task',
    description: 'Marks a task in a local list as done.',
    load: async () => (await tasks()).completeTask,
    fields: { task: 'Its id, or words from its title.' },
    writes: 'removes',
    quotes: 'list_tasks',
  },
];

const REMINDERS: Tool[] = [
  {
    name: 'list_reminders',
    description: 'The reminders that are waiting, soonest first, with their ids.',
    load: async () => (await reminders()).listReminders,
  },
  {
    name: 'add_reminder',
    description:
      'Sets a reminder for the owner, in their current zone, and answers with the time it understood.',
    load: async () => (await reminders()).addReminder,
    fields: { text: 'When and what, such as "tomorrow 9am call the dentist".' },
    writes: 'adds',
    isPublic: true,
  },
  {
    name: 'cancel_reminder',
    description: 'Cancels a reminder that is waiting.',
    load: async () => (await reminders()).cancelReminder,
    fields: { id: 'Its id, or words from its text.' },
    writes: 'removes',
    quotes: 'list_reminders',
  },
];

const WATCH = { id: 'The watch’s id, or its pull request’s address.' };

const WATCHES: Tool[] = [
  {
    name: 'list_watches',
    description: 'The pull requests that are watched, with the latest result, next check and any blocker.',
    load: async () => (await watches()).listWatches,
  },
  {
    name: 'add_watch',
    description:
      'Watches a pull request until its required checks pass. It only reads from GitHub. Without `yes`, it shows the plan and adds nothing.',
    load: async () => (await watches()).addWatch,
    fields: {
      target: 'The pull request’s address.',
      until: `When to stop: ${UNTIL_HELP}.`,
      notify: 'What to tell of, joined by commas: passing, failing, new_commit.',
      yes: 'True once the plan has been agreed to.',
    },
    writes: 'adds',
    quotes: 'list_watches',
    blindly(json) {
      const { confirm } = json as Partial<Unconfirmed>;
      return (
        confirm && {
          text: `Nothing is added until you confirm ${confirm.input.target}`,
          json: { added: false, confirm },
        }
      );
    },
  },
  {
    name: 'show_watch',
    description: 'One watch in full, with its checks.',
    load: async () => (await watches()).showWatch,
    fields: WATCH,
  },
  {
    name: 'pause_watch',
    description: 'Stops checking a watch until it is resumed.',
    load: async () => (await watches()).pauseWatch,
    fields: WATCH,
    writes: 'removes',
    quotes: 'list_watches',
  },
  {
    name: 'resume_watch',
    description: 'Starts checking a paused watch again.',
    load: async () => (await watches()).resumeWatch,
    fields: WATCH,
    writes: 'adds',
    quotes: 'list_watches',
  },
  {
    name: 'cancel_watch',
    description: 'Ends a watch.',
    load: async () => (await watches()).cancelWatch,
    fields: WATCH,
    writes: 'removes',
    quotes: 'list_watches',
  },
];

const MEMORY: Tool[] = [
  {
    name: 'list_memory',
    description: 'What Daybell remembers, with each fact’s source and whether the owner has confirmed it.',
    load: async () => (await memory()).listMemory,
    fields: { all: 'Lapsed proposals and forgotten ids too.' },
  },
  {
    name: 'propose_memory',
    description: 'Proposes a fact to remember. It lapses in 14 days unless the owner confirms it.',
    load: async () => (await memory()).proposeMemory,
    fields: { text: 'One durable fact, in a line. No credentials.', evidence: 'What bears it out.' },
    fixed: (by) => ({ by }),
    writes: 'adds',
    isPublic: true,
  },
];

const HOUSEHOLD: Tool[] = [
  {
    name: 'household_tiers',
    description: 'Who is in which tier, and who was refused what.',
    load: async () => (await tiers()).summariseTiers,
    fields: { days: 'How many days to look back. Seven if left out.' },
    reach: 'named',
  },
];

export const TOOLS: readonly Tool[] = [
  ...THE_DAY,
  ...TASKS,
  ...REMINDERS,
  ...WATCHES,
  ...MEMORY,
  ...HOUSEHOLD,
  ...CHAT_TOOLS,
];

export function findTool(name: string): Tool | undefined {
  return TOOLS.find((tool) => tool.name === name);
}
