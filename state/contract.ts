// The reader/writer contract. A state file offers rights, an actor declares which it uses, and the
// handle made here allows nothing else: at compile time by its type, and at run time by checking.
import { isDeepStrictEqual } from 'node:util';
import type { StateFile, ValueOf } from './state-file.ts';
import type { Store, Update } from './store.ts';

export interface Right<File extends StateFile = StateFile> {
  file: File;
  /** What the right allows, in the words of the contract's table. Empty for the whole file. */
  scope: string;
  allows(before: ValueOf<File>, after: ValueOf<File>, actor: string): boolean;
}

export interface Access {
  actor: string;
  reads: readonly StateFile[];
  /** A writer may also read the file. */
  writes: readonly Right[];
}

export interface State<Read extends StateFile, Written extends StateFile> {
  read<File extends Read | Written>(file: File): Promise<ValueOf<File>>;
  /** Finds and repairs damage as a read does, but is quick however large the file is. */
  verify(file: Read | Written): Promise<void>;
  update<File extends Written>(
    file: File,
    change: (value: ValueOf<File>) => ValueOf<File>,
  ): Promise<Update<ValueOf<File>>>;
}

export type StateOf<Party extends Access> = State<Party['reads'][number], Party['writes'][number]['file']>;

export function right<File extends StateFile>(
  file: File,
  scope: string,
  allows: Right<File>['allows'],
): Right<File> {
  return { file, scope, allows };
}

export function wholeFile<File extends StateFile>(file: File): Right<File> {
  return right(file, '', () => true);
}

/** The right to change these top-level fields and no others. */
export function onlyFields<File extends StateFile>(
  file: File,
  ...fields: (keyof ValueOf<File> & string)[]
): Right<File> {
  const rest = (value: unknown) =>
    Object.entries(value as object).filter(([field]) => !fields.some((own) => own === field));
  return right(file, fields.map((field) => `\`${field}\``).join(', '), (before, after) =>
    isDeepStrictEqual(Object.fromEntries(rest(before)), Object.fromEntries(rest(after))),
  );
}

export function startsWith<Item>(list: readonly Item[], start: readonly Item[]): boolean {
  return isDeepStrictEqual(list.slice(0, start.length), start);
}

export function openState<Party extends Access>(
  store: Pick<Store, 'read' | 'verify' | 'update'>,
  { actor, reads, writes }: Party,
): StateOf<Party> {
  const rightsTo = (file: StateFile) => writes.filter((granted) => granted.file.name === file.name);
  const refusal = (what: string) => new Error(`The state contract does not let ${actor} ${what}.`);
  const mayRead = (file: StateFile) => {
    if (rightsTo(file).length === 0 && !reads.some(({ name }) => name === file.name))
      throw refusal(`read ${file.name}`);
  };
  return {
    async verify(file) {
      mayRead(file);
      await store.verify(file);
    },
    async read(file) {
      mayRead(file);
      return store.read(file as StateFile<string, ValueOf<typeof file>>);
    },
    async update(file, change) {
      const rights = rightsTo(file);
      if (rights.length === 0) throw refusal(`write ${file.name}`);
      return store.update(file as StateFile<string, ValueOf<typeof file>>, (before) => {
        const after = change(structuredClone(before));
        if (after instanceof Promise) throw refusal(`hold the lock on ${file.name} while it waits`);
        if (rights.some((granted) => granted.allows(before, after, actor))) return after;
        const allowed = rights.map(({ scope }) => scope).join('; ');
        throw refusal(`make that change to ${file.name} (allowed: ${allowed})`);
      });
    },
  };
}
