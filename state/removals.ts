// What the owner removes leaves a mark. Without one, a restore could not tell it from what was lost.
import type { State } from './contract.ts';
import { briefPending } from './files/brief-pending.ts';
import { dismissals } from './files/dismissals.ts';
import { reminders } from './files/reminders.ts';
import { REMEMBERED_REMOVALS, removals } from './files/removals.ts';
import { taskTz } from './files/task-tz.ts';
import { watchlist } from './files/watchlist.ts';
import type { StateFile, ValueOf } from './state-file.ts';

type Keep = (...identity: unknown[]) => boolean;
type Sieve<Value> = (value: Value, keep: Keep) => Value;

function sieve<File extends StateFile>(file: File, sift: Sieve<ValueOf<File>>) {
  return [file.name, sift as Sieve<unknown>] as const;
}

/** For each file, what the owner can remove from it, and what tells one such thing from another. */
const SIEVES = new Map([
  sieve(reminders, (file, keep) => ({
    ...file,
    reminders: file.reminders.filter(({ id, created_at }) => keep(id, created_at)),
  })),
  sieve(watchlist, (file, keep) => ({
    ...file,
    entries: file.entries.filter(({ id, added_at }) => keep(id, added_at)),
  })),
  sieve(dismissals, (file, keep) => ({
    ...file,
    dismissed: file.dismissed.filter(({ problem, until }) => keep(problem, until)),
  })),
  sieve(briefPending, (file, keep) => ({ ...file, items: file.items.filter(({ id }) => keep(id)) })),
  sieve(taskTz, (file, keep) => ({
    ...file,
    pin: file.pin && keep(file.pin) ? file.pin : null,
    position: file.position && keep(file.position.at) ? file.position : null,
  })),
]);

function sifted<Value>(file: StateFile, value: Value, keepMark: (mark: string) => boolean): Value {
  const keep: Keep = (...identity) => {
    const { hash } = process.getBuiltinModule('node:crypto');
    return keepMark(hash('sha256', JSON.stringify([file.name, ...identity])).slice(0, 12));
  };
  return (SIEVES.get(file.name)?.(value, keep) ?? value) as Value;
}

function marksIn(file: StateFile, value: unknown): Set<string> {
  const marks = new Set<string>();
  sifted(file, value, (mark) => !!marks.add(mark));
  return marks;
}

export function withoutRemoved<Value>(file: StateFile, value: Value, removed: ReadonlySet<string>): Value {
  return sifted(file, value, (mark) => !removed.has(mark));
}

/** The same handle, but what an update takes out is marked, and what it puts back is marked no more. */
export function markingRemovals<Handle extends State<never, typeof removals>>(state: Handle): Handle {
  const update: Handle['update'] = async (file, change) => {
    const result = await state.update(file, change);
    const [before, after] = [marksIn(file, result.before), marksIn(file, result.after)];
    const [gone, added] = [before.difference(after), after.difference(before)];
    if (
      gone.size > 0 ||
      (added.size > 0 && (await state.read(removals)).removed.some((mark) => added.has(mark)))
    )
      await state.update(removals, ({ removed }) => ({
        removed: [...new Set(removed).difference(added).union(gone)].slice(-REMEMBERED_REMOVALS),
      }));
    return result;
  };
  return { ...state, update };
}
