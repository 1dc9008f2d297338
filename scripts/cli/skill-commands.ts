import type { CommandSpec } from './command-spec.ts';

export const SKILL_COMMANDS: CommandSpec[] = [];
