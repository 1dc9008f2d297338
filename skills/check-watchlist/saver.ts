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

type Access = State<never, typeof watchlist | typeof briefPending>;

export class Saver {
  readonly saved: Check[] = [];
  readonly #state: Access;
  #waiting = new Map<string, Check & { before: Entry }>();
  #timer: NodeJS.Timeout | undefined;
  #saving: Promise<void> = Promise.resolve();

  constructor(state: Access) {
    this.#state = state;
  }

  add(before: Entry, check: Check): void {
    this.#waiting.set(before.id, { ...check, before });
    // A failure stays in #saving, and the run's last flush throws it.
    this.#timer ??= setTimeout(() => this.flush().catch(() => {}), SAVE_WITHIN);
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#saving = this.#saving.then(() => this.#save());
    return this.#saving;
  }

  async #save(): Promise<void> {
    const batch = this.#waiting;
    if (batch.size === 0) return;
    this.#waiting = new Map();
    // The owner may have removed or replaced an entry since it was read.
    const checkOf = (entry: Entry) => {
      const check = batch.get(entry.id);
      return check && isDeepStrictEqual(check.before, entry) ? check : undefined;
    };
    const checks = (await this.#state.read(watchlist)).entries.flatMap((entry) => checkOf(entry) ?? []);
    await queueForBrief(
      this.#state,
      checks.flatMap(({ news }) => news),
    );
    await this.#state.update(watchlist, ({ entries }) => ({
      entries: entries.map((entry) => checkOf(entry)?.entry ?? entry),
    }));
    this.saved.push(...checks);
  }
}
