import type { CommandSpec } from './command-spec.ts';

export const HOUSEHOLD_COMMANDS: CommandSpec[] = [];
