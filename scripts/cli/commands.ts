// All that can be typed after `daybell`, by its first word.

import type { Command } from '../../skills/_kit/command.ts';
import type { Invocation } from '../commands/invocation.ts';
import { type Catalogue, firstWord, loadCommands } from '../commands/load.ts';
import type { Program } from '../commands/program.ts';
import type { Session } from '../runner/session.ts';

export type Entry = Command<Session> | Program;

const START: Catalogue<Entry> = { start: () => import('../daemon/commands.ts') };

/** Loaded apart from `start`, so that the daemon holds no skill in memory. */
async function otherCommands(): Promise<Catalogue<Entry>> {
  return {
    ...(await import('../commands/catalogue.ts')).CATALOGUE,
    doctor: () => import('../doctor/commands.ts'),
    tiers: () => import('../gate/commands.ts'),
    chat: () => import('../chat/commands.ts'),
    mcp: () => import('../mcp/commands.ts'),
    dashboard: () => import('../dashboard/commands.ts'),
    demo: () => import('../demo/commands.ts'),
    init: () => import('../setup/commands.ts'),
    connect: () => import('../setup/connect.ts'),
    restore: () => import('../restore/commands.ts'),
    service: () => import('../service/commands.ts'),
  };
}

async function commandsInHome(invocation: () => Invocation) {
  try {
    return await (await import('../commands/own.ts')).ownCommandsAt(invocation());
  } catch {
    // Help must work in a home that cannot be opened, and every other command says what is wrong with it.
    return [];
  }
}

/** Loading every command takes longer than most take to run, so only help and an unknown word do. */
export async function commandsFor(
  word = '',
  invocation?: () => Invocation,
): Promise<(Entry & { group?: string })[]> {
  const catalogue = Object.hasOwn(START, word) ? START : { ...START, ...(await otherCommands()) };
  const typable = async (first?: string) =>
    (await loadCommands(catalogue, first)).filter((entry) => !('isToolOnly' in entry));
  const named = await typable(word);
  if (named.length > 0) return named;
  const own = invocation ? await commandsInHome(invocation) : [];
  // Daybell's own word wins.
  return [...(await typable()), ...own.filter((entry) => !Object.hasOwn(catalogue, firstWord(entry)))];
}
