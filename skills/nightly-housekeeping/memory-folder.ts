// The memory folder as a set of pending edits, made together under one lock.
import { join } from 'node:path';
import { homePaths } from '../../state/home.ts';
import { decode, listFolder, MIB, readBytes } from '../../state/read-file.ts';
import { type FileChange, transact } from '../../state/transaction.ts';

const LARGEST_DAY = 16 * MIB;

// Copies are written before anything is changed, and daily logs go last, so a crash loses nothing.
const WRITE_ORDER = ['archive/', 'highlights', 'weekly/', 'daily/'];

export class MemoryFolder {
  readonly #root: string;
  readonly #onDisk = new Map<string, Buffer | undefined>();
  readonly #edits = new Map<string, string | Buffer | null>();

  constructor(home: string) {
    this.#root = homePaths(home).memory;
  }

  list(folder: string): string[] {
    return listFolder(join(this.#root, folder));
  }

  /** The file as it is on disk. */
  original(name: string): Buffer | undefined {
    const limit = name.startsWith('daily/') ? LARGEST_DAY : 8 * LARGEST_DAY;
    if (!this.#onDisk.has(name)) this.#onDisk.set(name, readBytes(join(this.#root, name), limit));
    return this.#onDisk.get(name);
  }

  /** The file with the edits so far. */
  text(name: string): string {
    const content = this.#edits.has(name) ? this.#edits.get(name) : this.original(name);
    return typeof content === 'string' ? content : decode(content ?? new Uint8Array());
  }

  /** Keeps the file's bytes in the archive, unless they are there already, and returns their name. */
  archive(name: string): string {
    const bytes = this.original(name) ?? Buffer.alloc(0);
    const stem = `archive/${name.replace(/^.*\/|\.md$/g, '')}`;
    for (let version = 1; ; version++) {
      const copy = version === 1 ? `${stem}.md` : `${stem}.${version}.md`;
      const kept = this.original(copy);
      if (!kept) this.#edits.set(copy, bytes);
      if (!kept || kept.equals(bytes)) return copy;
    }
  }

  write(name: string, text: string): void {
    if (text === this.text(name)) return;
    const before = this.original(name);
    const onlyAppends = !before || Buffer.from(text).subarray(0, before.length).equals(before);
    const losesLetters = this.text(name).includes('\ufffd');
    if (!onlyAppends && (name.startsWith('daily/') || losesLetters)) this.archive(name);
    this.#edits.set(name, text);
  }

  remove(name: string): void {
    if (this.original(name)) this.#edits.set(name, null);
    else this.#edits.delete(name);
  }

  changes(): FileChange[] {
    const rank = (name: string) => WRITE_ORDER.findIndex((start) => name.startsWith(start));
    return [...this.#edits]
      .sort(([a], [b]) => rank(a) - rank(b))
      .map(([name, content]) => ({ path: join(this.#root, name), content }));
  }
}

/** `edit` must have no other effect: it runs again if the lock was lost. */
export async function editMemory<Result>(
  home: string,
  dryRun: boolean,
  edit: (memory: MemoryFolder) => Result,
): Promise<Result> {
  let result!: Result;
  const plan = () => {
    const memory = new MemoryFolder(home);
    result = edit(memory);
    return memory.changes();
  };
  if (dryRun) plan();
  else await transact(homePaths(home).memoryLock, plan);
  return result;
}

export function dailyName(date: string): string {
  return `daily/${date}.md`;
}
