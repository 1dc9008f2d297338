// Gathers edits to the memory folder, and makes them together under one lock.
import { join } from 'node:path';
import { homePaths } from '../../state/home.ts';
import { type Edit, editFiles } from '../../state/owner-files/edit.ts';
import { toBytes, toText } from '../../state/owner-files/text.ts';
import { addition } from '../../state/owner-files/versions.ts';
import { listFolder, MIB, readBytes } from '../../state/read-file.ts';

const LARGEST_DAY = 16 * MIB;

// Originals are kept first. Then come the newest files, which take in the times of the repeats that older
// ones give up. Filed logs are removed last, so a crash at any point loses nothing.
const WRITE_ORDER = ['archive/', 'highlights', 'daily/', 'weekly/'];

export class MemoryFolder {
  readonly #root: string;
  readonly #onDisk = new Map<string, Buffer | undefined>();
  readonly #edits = new Map<string, Buffer | null>();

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
    return toText(this.#edits.has(name) ? (this.#edits.get(name) ?? undefined) : this.original(name));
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
    const after = toBytes(join(this.#root, name), text, before);
    if (before && !addition(before, after)) this.archive(name);
    this.#edits.set(name, after);
  }

  remove(name: string): void {
    if (this.original(name)) this.#edits.set(name, null);
    else this.#edits.delete(name);
  }

  changes(): Edit[] {
    const rank = ([name, after]: [string, Buffer | null]) =>
      after ? WRITE_ORDER.findIndex((start) => name.startsWith(start)) : WRITE_ORDER.length;
    return [...this.#edits]
      .sort((a, b) => rank(a) - rank(b) || (a[0] < b[0] ? 1 : -1))
      .map(([name, after]) => ({ path: join(this.#root, name), before: this.original(name), after }));
  }
}

/** `edit` must have no other effect: it runs again if another program changed a file meanwhile. */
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
  else await editFiles(homePaths(home).memoryLock, plan);
  return result;
}

export function dailyName(date: string): string {
  return `daily/${date}.md`;
}
