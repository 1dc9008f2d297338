// Changes config.yaml for a set-up command, keeping the owner's comments and spelling.
import { type Document, isMap, isSeq, type YAMLMap } from 'yaml';
import type * as z from 'zod/mini';
import { homePaths } from '../home.ts';
import { editText } from '../owner-files/edit.ts';
import { strayBytes, wouldSpoil } from '../owner-files/text.ts';
import { looseKey } from './fields.ts';
import { parseConfig, readYaml } from './parse.ts';
import type { Settings } from './settings.ts';
import { LARGEST_CONFIG, readText } from './text.ts';

export class ConfigDraft {
  readonly #document: Document;
  isEdited = false;

  constructor(text: string) {
    this.#document = readYaml(text).document;
  }

  static of(home: string): ConfigDraft {
    return new ConfigDraft(readText(homePaths(home).config));
  }

  #find(map: unknown, key: string) {
    return isMap(map) ? map.items.find((pair) => looseKey(String(pair.key)) === looseKey(key)) : undefined;
  }

  #node(path: readonly string[]): unknown {
    return path.reduce<unknown>((node, key) => this.#find(node, key)?.value, this.#document.contents);
  }

  /** A single value as it was typed. */
  get(...path: string[]): string | undefined {
    const node = this.#node(path);
    return node && !isMap(node) && !isSeq(node) ? String(node) || undefined : undefined;
  }

  #put(map: YAMLMap, key: string, value: unknown): unknown {
    this.isEdited = true;
    const node = this.#document.createNode(value);
    const pair = this.#find(map, key);
    if (pair) pair.value = node;
    else map.set(this.#document.createNode(key), node);
    return node;
  }

  /** The section at `path`, made if it is not there. */
  open(path: readonly string[]): YAMLMap {
    const document = this.#document;
    if (!isMap(document.contents)) document.contents = document.createNode({});
    return path.reduce((map, key) => {
      const inner = this.#find(map, key)?.value;
      return isMap(inner) ? inner : (this.#put(map, key, {}) as YAMLMap);
    }, document.contents as YAMLMap);
  }

  set(path: readonly string[], value: unknown): void {
    this.#put(this.open(path.slice(0, -1)), path.at(-1) ?? '', value);
  }

  /** Adds to a list, unless the item is there. `implied` is what the list holds while it is absent. */
  add(key: string, item: object, implied: readonly object[] = []): void {
    const present = this.#node([key]);
    if (!isSeq(present)) this.set([key], present && String(present) ? [present] : implied);
    const list = this.#node([key]);
    if (!isSeq(list) || list.items.some((known) => JSON.stringify(known) === JSON.stringify(item))) return;
    this.isEdited = true;
    list.add(this.#document.createNode(item));
  }

  toString(): string {
    return this.#document.toString({ lineWidth: 0 });
  }
}

/** Saves nothing unless the result is valid. */
export async function editConfig(
  home: string,
  schema: z.ZodMiniType<Settings>,
  edit: (draft: ConfigDraft) => void,
): Promise<void> {
  const { config } = homePaths(home);
  await editText(config, { limit: LARGEST_CONFIG, isDocument: true }, (text = '') => {
    // This throws, and names the line that is not YAML.
    if (readYaml(text).fault) parseConfig(config, text, schema);
    const draft = new ConfigDraft(text);
    edit(draft);
    if (!draft.isEdited) return undefined;
    const changed = String(draft);
    // The YAML library keeps such bytes in a comment, but not in a value.
    if (strayBytes(changed) !== strayBytes(text)) throw wouldSpoil(config);
    parseConfig(config, changed, schema);
    return changed;
  });
}
