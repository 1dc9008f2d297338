import type { CommandSpec } from './command-spec.ts';

export const WATCH_COMMANDS: CommandSpec[] = [];
