// Chat's commands, each as it is typed and the tool that it calls.
import { fixedWords } from '../../rules/wording.ts';

export interface Form {
  /** Its fixed words, then the tool's inputs. The last input takes the rest of the message. */
  usage: string;
  summary: string;
  tool: string;
  /** The same command's words on the command line. They work in chat too, and hints are translated by them. */
  cli?: string;
  /** Inputs that are given as on the command line: "until <time>" takes a value, and "all" does not. */
  options?: string[];
  /** Words such as "tomorrow" count from when the message was sent, however late it arrives. */
  isReadAsSent?: boolean;
}

type Row = [usage: string, summary: string, tool: string, more?: Partial<Form>];

const ALL = ['all'];
const WISHES = ['id <n>', 'season <n>', 'platform <name>', 'episodes', 'expected <when>', 'keyword <text>'];
const SCOPE = ['until <time>', 'notify <topics>', 'yes'];
const isReadAsSent = true;

const TOPICS: Row[][] = [
  [
    ['/brief [day]', 'the brief', 'get_brief'],
    ['/agenda [day]', 'a day’s events', 'get_agenda', { options: ['zone <zone>'] }],
    ['/status', 'the time, and how Daybell is doing', 'get_status'],
    ['/vehicles', 'alerts for the vehicles', 'vehicle_summary'],
    ['/note <text>', 'add a line to today’s log', 'add_note'],
  ],
  [
    ['/task', 'open tasks', 'list_tasks', { cli: 'task list', options: ALL }],
    [
      '/task <text>',
      'add one; due:tomorrow dates it',
      'add_task',
      { cli: 'task add', options: ['due <date>', 'priority <letter>'], isReadAsSent },
    ],
    ['/task done <task>', 'finish one', 'complete_task', { isReadAsSent }],
  ],
  [
    ['/remind <text>', 'such as "tomorrow 9am call the dentist"', 'add_reminder', { isReadAsSent }],
    ['/reminders', 'those that are waiting', 'list_reminders', { cli: 'reminders list' }],
    ['/reminders cancel <id>', 'cancel one', 'cancel_reminder'],
  ],
  [
    ['/tz', 'the current zone', 'get_status'],
    ['/tz <zone>', 'pin a zone, such as Asia/Tokyo', 'set_zone', { cli: 'tz set' }],
    ['/tz auto', 'follow travel again', 'auto_zone'],
  ],
  [
    ['/watch', 'watched pull requests', 'list_watches', { cli: 'watch list' }],
    ['/watch <target>', 'watch one, by its link', 'add_watch', { cli: 'watch add', options: SCOPE }],
    ['/watch show <id>', 'its checks', 'show_watch'],
    ['/watch pause <id>', 'pause it', 'pause_watch'],
    ['/watch resume <id>', 'resume it', 'resume_watch'],
    ['/watch cancel <id>', 'end it', 'cancel_watch'],
  ],
  [
    ['/watchlist', 'shows and feeds', 'list_watchlist', { cli: 'watchlist list' }],
    ['/watchlist add [title]', 'follow one', 'add_to_watchlist', { options: WISHES }],
    ['/watchlist remove <entry>', 'stop following it', 'remove_from_watchlist'],
  ],
  [
    ['/trips', 'trips, and gaps in their bookings', 'list_trips', { cli: 'trips list' }],
    ['/orders', 'open orders', 'list_orders', { cli: 'orders list', options: ALL }],
    ['/snooze <id> [until]', 'silence a trip for 7d, or as long as you say', 'snooze_trip', { isReadAsSent }],
    ['/snooze <id> [until]', 'silence an order', 'snooze_order', { isReadAsSent }],
    ['/snooze <problem> [until]', 'silence a problem', 'dismiss_problem', { isReadAsSent }],
  ],
  [
    ['/approvals', 'requests and grants', 'list_approvals', { cli: 'approvals list', options: ALL }],
    ['/approvals approve <id>', 'approve one', 'approve'],
    ['/approvals deny <id>', 'deny it', 'deny'],
    ['/approvals revoke <id>', 'take a grant back', 'revoke'],
    ['/approvals ask <id>', 'open it again', 'ask_again'],
  ],
  [
    ['/memory', 'what Daybell remembers', 'list_memory', { cli: 'memory list', options: ALL }],
    ['/memory add <text>', 'state a fact', 'add_memory'],
    ['/memory confirm <id>', 'keep a proposal', 'confirm_memory'],
    ['/memory correct <id> <text>', 'replace a fact', 'correct_memory'],
    ['/memory forget <id>', 'forget it', 'forget_memory'],
  ],
  [
    ['/tiers [days]', 'who is in which tier, and who was refused what', 'household_tiers'],
    ['/tiers set <id> <tier>', 'put someone in a tier', 'set_tier'],
    ['/tiers forget <id>', 'remove their entry', 'forget_tier'],
  ],
];

export const FORMS_BY_TOPIC: Form[][] = TOPICS.map((rows) =>
  rows.map(([usage, summary, tool, more]) => ({ usage, summary, tool, ...more })),
);
export const FORMS = FORMS_BY_TOPIC.flat();

/** "/task done" */
export const fixedWordsOf = ({ usage }: Form) => fixedWords(usage);
