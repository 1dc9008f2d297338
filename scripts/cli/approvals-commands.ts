import type { CommandSpec } from './command-spec.ts';

export const APPROVALS_COMMANDS: CommandSpec[] = [];
