import type { CommandSpec } from './command-spec.ts';

export const REMINDER_COMMANDS: CommandSpec[] = [];
