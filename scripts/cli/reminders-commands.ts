import type { CommandSpec } from './command-spec.ts';

export const REMINDER_COMMANDS: CommandSpec[] = [
  {
    usage: 'remind <text...>',
    summary: 'set a reminder, in the zone where you are',
    example: 'remind "tomorrow 9am call the dentist"',
    words: 'text',
    mode: 'write',
    load: async () => (await import('../operations/reminders.ts')).addReminder,
  },
  {
    usage: 'reminders list',
    isDefault: true,
    summary: 'list the reminders that are waiting, soonest first',
    example: 'reminders',
    mode: 'preview',
    whenConfigIsBroken: 'warn',
    load: async () => (await import('../operations/reminders.ts')).listReminders,
  },
  {
    usage: 'reminders cancel <id...>',
    summary: 'cancel a reminder, given its id or words from its text',
    example: 'reminders cancel dentist',
    words: 'id',
    mode: 'write',
    whenConfigIsBroken: 'warn',
    load: async () => (await import('../operations/reminders.ts')).cancelReminder,
  },
];
