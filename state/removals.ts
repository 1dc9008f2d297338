// What the owner removes leaves a mark. Without one, a restore could not tell it from what was lost.
import type { State } from './contract.ts';
import { REMEMBERED_REMOVALS, removals } from './files/removals.ts';
import type { StateFile } from './state-file.ts';

function filterByMark<Value>(file: StateFile, value: Value, keepMark: (mark: string) => boolean): Value {
  const keep = (...identity: unknown[]) => {
    const { hash } = process.getBuiltinModule('node:crypto');
    return keepMark(hash('sha256', JSON.stringify([file.name, ...identity])).slice(0, 12));
  };
  return (file.removable?.(value, keep) ?? value) as Value;
}

function marksIn(file: StateFile, value: unknown): Set<string> {
  const marks = new Set<string>();
  filterByMark(file, value, (mark) => !!marks.add(mark));
  return marks;
}

export function withoutRemoved<Value>(file: StateFile, value: Value, removed: ReadonlySet<string>): Value {
  return filterByMark(file, value, (mark) => !removed.has(mark));
}

/** Wraps the handle, so that what an update takes out is marked, and what it puts back loses its mark. */
export function markingRemovals<Handle extends State<never, typeof removals>>(state: Handle): Handle {
  const update: Handle['update'] = async (file, change) => {
    const result = await state.update(file, change);
    const [before, after] = [marksIn(file, result.before), marksIn(file, result.after)];
    const [gone, added] = [before.difference(after), after.difference(before)];
    const isPutBack = added.size > 0 && (await state.read(removals)).removed.some((mark) => added.has(mark));
    if (gone.size > 0 || isPutBack)
      await state.update(removals, ({ removed }) => ({
        removed: [...new Set(removed).difference(added).union(gone)].slice(-REMEMBERED_REMOVALS),
      }));
    return result;
  };
  return { ...state, update };
}
