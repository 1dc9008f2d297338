import type { CommandSpec } from './command-spec.ts';

export const PET_COMMANDS: CommandSpec[] = [];
