// Saves checks while the run goes on, so that a killed run keeps its work. Each save rewrites the whole
// file, so checks that finish close together share one.
import { isDeepStrictEqual } from 'node:util';
import { SECOND } from '../../rules/time.ts';
import type { State } from '../../state/contract.ts';
import type { briefPending } from '../../state/files/brief-pending.ts';
import { queueForBrief } from '../_kit/for-brief.ts';
import type { Check } from './check.ts';
import { type Entry, watchlist } from './state.ts';

const SAVE_WITHIN = SECOND;

export function checkSaver(state: State<never, typeof watchlist | typeof briefPending>) {
  const saved: Check[] = [];
  let waiting = new Map<string, Check & { before: Entry }>();
  let timer: NodeJS.Timeout | undefined;
  let saving = Promise.resolve();

  async function save(): Promise<void> {
    const batch = waiting;
    if (batch.size === 0) return;
    waiting = new Map();
    // The owner may have removed or replaced an entry since it was read.
    const checkOf = (entry: Entry) => {
      const check = batch.get(entry.id);
      return check && isDeepStrictEqual(check.before, entry) ? check : undefined;
    };
    const checks = (await state.read(watchlist)).entries.flatMap((entry) => checkOf(entry) ?? []);
    const news = checks.flatMap((check) => check.news);
    await queueForBrief(state, news);
    await state.update(watchlist, ({ entries }) => ({
      entries: entries.map((entry) => checkOf(entry)?.entry ?? entry),
    }));
    saved.push(...checks);
  }

  /** Resolves to all the checks that have been saved. */
  async function flush(): Promise<Check[]> {
    clearTimeout(timer);
    timer = undefined;
    saving = saving.then(save);
    await saving;
    return saved;
  }

  function add(before: Entry, check: Check): void {
    waiting.set(before.id, { ...check, before });
    // A failure stays in `saving`, and the run's last flush throws it.
    timer ??= setTimeout(() => flush().catch(() => {}), SAVE_WITHIN);
  }

  return { add, flush };
}
