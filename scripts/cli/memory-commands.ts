import type { CommandSpec } from './command-spec.ts';

export const MEMORY_COMMANDS: CommandSpec[] = [];
