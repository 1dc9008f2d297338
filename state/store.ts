import { join } from 'node:path';
import { nameDamagedCopy } from './damage.ts';
import { OWN_FOLDER } from './files/own-skills.ts';
import { homePaths } from './home.ts';
import { readBytes } from './read-file.ts';
import { Secrets } from './secrets.ts';
import { deserialise, isOfThisVersion, type StateFile, serialise } from './state-file.ts';
import type { FileChange } from './transaction.ts';

// Below this size, checking a file's schema is about as quick as reading the last good copy.
const LARGE = 8 * 1024;

export interface Update<Value> {
  before: Value;
  after: Value;
}

/**
 * The state files of one home. A preview store leaves the disk alone and keeps its updates in
 * memory, which is all that a dry run or a reading command needs.
 */
export class Store {
  readonly home: string;
  readonly preview: boolean;
  /** The files that this store found damaged. */
  readonly damaged = new Set<string>();
  readonly #parsed = new Map<string, { bytes: Buffer; value: unknown; isTrusted: boolean }>();
  readonly #previewed = new Map<string, unknown>();

  constructor(home: string, { preview = false } = {}) {
    this.home = home;
    this.preview = preview;
  }

  /** Takes no lock, since a file is only ever replaced whole. The value is shared, so it must not be changed. */
  async read<Value>(file: StateFile<string, Value>): Promise<Value> {
    const { value, repair } = this.#load(file, { mayTrust: true });
    return repair.length > 0 && !this.preview ? (await this.update(file, (same) => same)).after : value;
  }

  /** Repairs the file if it is damaged, without parsing one that is not. */
  async verify(file: StateFile): Promise<void> {
    const bytes = readBytes(this.#locate(file).path);
    if (bytes && !this.#isAsWritten(file, bytes)) await this.read(file);
  }

  /**
   * `change` must be synchronous and pure: it runs under the lock, and again if the lock was lost.
   * So does `beforeWrite`, with what is about to be stored. Secrets are taken out of that.
   */
  async update<Value>(
    file: StateFile<string, Value>,
    change: (value: Value) => Value,
    beforeWrite?: (update: Update<Value>) => void,
  ): Promise<Update<Value>> {
    const { name, path, lastGood } = this.#locate(file);
    let result!: Update<Value>;
    const plan = (): FileChange[] => {
      const { value: before, repair } = this.#load(file, { mayTrust: false });
      const filter = new Secrets(this.home).filter();
      const changed = file.schema.safeParse(change(structuredClone(before)));
      const clean = filter.data(changed.data);
      const after = clean === changed.data ? changed : file.schema.safeParse(clean);
      if (!after.success)
        throw new Error(
          `A change to ${name} was refused: "${after.error.issues[0]?.path.join('.')}" would be invalid${changed.success ? ' without the secret in it' : ''}.`,
        );
      result = { before, after: after.data };
      const content = serialise(file, result.after);
      if (repair.length === 0 && content === serialise(file, before)) return [];
      if (!this.preview) beforeWrite?.({ ...result, before: filter.data(before) });
      return [...repair, { path: lastGood, content }, { path, content }];
    };

    if (this.preview) {
      plan();
      this.#previewed.set(name, result.after);
    } else {
      const { transact } = await import('./transaction.ts');
      await transact(path, plan);
    }
    return result;
  }

  #locate(file: StateFile) {
    const name = file.path ?? file.name;
    const { state, lastGood } = homePaths(this.home);
    return { name, path: join(state, name), lastGood: join(lastGood, name) };
  }

  /** A complete file that still equals its last good copy was checked when both were written. */
  #isAsWritten(file: StateFile, bytes: Buffer): boolean {
    if (bytes.subarray(-3).toString() !== '\n}\n' || !isOfThisVersion(file, bytes)) return false;
    return !!readBytes(this.#locate(file).lastGood)?.equals(bytes);
  }

  /** A tick reads the same file several times, and checking it costs more than reading it. */
  #parse<Value>(file: StateFile<string, Value>, bytes: Buffer, mayTrust: boolean): Value | undefined {
    const known = this.#parsed.get(file.name);
    if (known?.bytes.equals(bytes) && (mayTrust || !known.isTrusted)) return known.value as Value | undefined;
    // The schema of an owner's skill may have changed since, and may fill in defaults.
    const isOwners = file.name.startsWith(`${OWN_FOLDER}/`);
    const isTrusted = mayTrust && bytes.length > LARGE && !isOwners && this.#isAsWritten(file, bytes);
    const value = deserialise(file, bytes, { isTrusted });
    this.#parsed.set(file.name, { bytes, value, isTrusted });
    return value;
  }

  #load<Value>(
    file: StateFile<string, Value>,
    { mayTrust }: { mayTrust: boolean },
  ): { value: Value; repair: FileChange[] } {
    const { name, path, lastGood } = this.#locate(file);
    if (this.#previewed.has(name)) return { value: this.#previewed.get(name) as Value, repair: [] };

    const bytes = readBytes(path);
    const value = bytes ? this.#parse(file, bytes, mayTrust) : structuredClone(file.empty);
    if (value !== undefined) return { value, repair: [] };

    this.damaged.add(name);
    const copy = readBytes(lastGood);
    const restored = copy && deserialise(file, copy);
    const aside = join(homePaths(this.home).damaged, nameDamagedCopy(name, restored !== undefined));
    return {
      value: restored ?? structuredClone(file.empty),
      repair: [{ path: aside, content: bytes ?? '' }],
    };
  }
}
