// JSON as people keep it by hand, with comments and trailing commas. Every node knows its place in the
// text, so that an error can name its line and an edit can leave the rest alone. JSON is a kind of
// YAML, so the configuration's parser finds the places.
import { isMap, isScalar, type Node, type ParsedNode, type YAMLMap } from 'yaml';
import { quote } from '../../rules/wording.ts';
import { parseShallow, TOO_DEEP } from '../config/nesting.ts';

export class JsonFault extends Error {
  readonly offset: number;

  constructor(place: Node | number | null | undefined, message: string) {
    super(message);
    this.offset = typeof place === 'number' ? place : (place?.range?.[0] ?? 0);
  }
}

export interface Field {
  key: ParsedNode;
  value: ParsedNode;
}

const NOT_JSON =
  'This is not valid JSON. Check the straight quotes, commas and brackets here and just above.';
const STRING_OR_COMMENT = /"(?:[^"\\\r\n]|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const STRING_OR_LAST_COMMA = /"(?:[^"\\\r\n]|\\.)*"?|,(?=\s*[\]}])/g;

const blanked = (found: string) => (found.startsWith('"') ? found : ' '.repeat(found.length));

/** Comments become spaces, so that a place in the result is the same place in the text. */
function withoutComments(text: string): string {
  return text.replace(STRING_OR_COMMENT, blanked).replace(/\s/g, (space) => (space === '\n' ? space : ' '));
}

export function parseJson(text: string): ParsedNode | null {
  const plain = withoutComments(text).replace(STRING_OR_LAST_COMMA, blanked);
  if (!plain.trim()) return null;
  const { document, tooDeep } = parseShallow(plain, 'json');
  if (tooDeep) throw new JsonFault(tooDeep, TOO_DEEP);
  const { contents, errors } = document;
  if (errors[0]) throw new JsonFault(errors[0].pos[0], NOT_JSON);
  try {
    JSON.parse(plain);
  } catch (error) {
    throw new JsonFault(Number(/position (\d+)/.exec(String(error))?.[1] ?? 0), NOT_JSON);
  }
  return contents;
}

export function scalarOf(node: unknown): unknown {
  return isScalar(node) ? node.value : undefined;
}

/** `expected` is what to say if the node is no object. */
export function fieldsOf(node: ParsedNode, expected: string): Map<string, Field> {
  if (!isMap(node)) throw new JsonFault(node, expected);
  const fields = new Map<string, Field>();
  for (const field of node.items as Field[]) {
    const name = String(scalarOf(field.key));
    if (fields.has(name)) throw new JsonFault(field.key, `${quote(name)} is there twice. Keep one.`);
    fields.set(name, field);
  }
  return fields;
}

const spliced = (text: string, from: number, to: number, middle = '') =>
  text.slice(0, from) + middle + text.slice(to);

/** The text with `name` set to `json` in that object, laid out like its neighbours. */
export function withField(text: string, object: YAMLMap.Parsed, name: string, json: string): string {
  const fields = fieldsOf(object, '');
  const known = fields.get(name)?.value;
  if (known) return spliced(text, known.range[0], known.range[1], json);

  const field = `${JSON.stringify(name)}: ${json}`;
  const last = [...fields.values()].at(-1);
  if (!last) return spliced(text, object.range[0] + 1, object.range[0] + 1, field);
  const end = last.value.range[1];
  const lineStart = text.lastIndexOf('\n', last.key.range[0]);
  const indent = text.slice(lineStart + 1, last.key.range[0]);
  // A comment at the end of the line stays with the field that it is about.
  const rest = /^(,?)[ \t]*(?:\/\/.*|\/\*.*?\*\/[ \t]*)?(?=(\r?\n))/.exec(text.slice(end));
  const hasComma = /^\s*,/.test(withoutComments(text).slice(end));
  if (!rest || indent.trim() || (hasComma && !rest[1])) return spliced(text, end, end, `, ${field}`);
  const [line, comma, lineBreak] = rest;
  return spliced(
    text,
    end,
    end + line.length,
    `${comma ? '' : ','}${line}${lineBreak}${indent}${field}${comma}`,
  );
}

/** The text without that field, its comma, or the line that they leave empty. Comments stay. */
export function withoutField(text: string, { key, value }: Field): string {
  const plain = withoutComments(text);
  const [from, to] = [key.range[0], value.range[1]];
  const after = /^\s*,/.exec(plain.slice(to))?.[0].length;
  const rest = after ? spliced(text, to + after - 1, to + after) : text;
  const [head, tail] = [rest.slice(0, from), rest.slice(to)];
  const lineEnd = /^[ \t]*\r?\n/.exec(tail)?.[0];
  const lineStart = head.lastIndexOf('\n') + 1;
  const cut =
    lineEnd && !head.slice(lineStart).trim()
      ? head.slice(0, lineStart) + tail.slice(lineEnd.length)
      : head + tail.replace(/^ +/, '');

  const before = plain.slice(0, from).trimEnd();
  if (after || !before.endsWith(',')) return cut;
  const comma = before.length - 1;
  return spliced(cut, comma, comma + (cut.slice(comma, comma + 3) === ', }' ? 2 : 1));
}
