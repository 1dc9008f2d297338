import type { Command, Commands, Usage } from '../../skills/_kit/command.ts';
import type { Session } from '../runner/session.ts';

export type Catalogue<Entry = Command<Session>> = Record<string, () => Promise<Commands<Entry>>>;

export const firstWord = ({ usage }: Pick<Usage, 'usage'>) => usage.split(' ', 1).join();

/** The commands that start with `word`, or all of them. */
export async function loadCommands<Entry extends Pick<Usage, 'usage'>>(
  catalogue: Catalogue<Entry>,
  word?: string,
): Promise<(Entry & { group?: string })[]> {
  const wanted = Object.entries(catalogue).filter(([first]) => word === undefined || first === word);
  const files = wanted.map(async ([first, load]) => {
    const { summary: group, default: commands } = await load();
    return commands.filter((entry) => firstWord(entry) === first).map((entry) => ({ ...entry, group }));
  });
  return (await Promise.all(files)).flat();
}
