import type { CommandSpec } from './command-spec.ts';

export const DASHBOARD_COMMANDS: CommandSpec[] = [];
