import type { CommandSpec } from './command-spec.ts';

export const CHAT_COMMANDS: CommandSpec[] = [];
