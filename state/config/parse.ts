import { type Document, isMap, isNode, isScalar, isSeq, visit, type YAMLError } from 'yaml';
import type * as z from 'zod/mini';
import { messageOf, UsageError } from '../../rules/errors.ts';
import { oneLine } from '../../rules/wording.ts';
import { looseKey } from './fields.ts';
import { parseShallow, TOO_DEEP } from './nesting.ts';
import type { Settings } from './settings.ts';

const MOST_ERRORS_SHOWN = 10;
// Placing an error, and following an alias, each take a search of the document.
const MOST_ERRORS_PLACED = 100;
const MOST_ALIASES = 100;

const NEEDS_QUOTES = 'A value that starts with a sign such as * or @ must be in quotes. Add them.';
const SYNTAX_REMEDIES: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'This line is indented with a tab. Use spaces.',
  MULTIPLE_DOCS: 'A second document starts here. Remove the "---" line.',
  BAD_DQ_ESCAPE: 'A backslash has a meaning inside double quotes. Use single quotes.',
  BAD_SCALAR_START: NEEDS_QUOTES,
  MISSING_CHAR: 'A closing quote, bracket, comma or colon is missing here or just above. Add it.',
};
// The library's own messages can quote the line, and the line can hold a secret URL.
const OTHER_SYNTAX =
  'This is not valid YAML. Check the indentation, brackets and quotes here and just above.';

/** Where the deepest existing part of `path` starts in the text. */
function offsetOf(node: unknown, [step, ...rest]: readonly PropertyKey[]): number | undefined {
  if (step === undefined) return undefined;
  if (typeof step === 'number') {
    const item = isSeq(node) ? node.items[step] : node;
    return offsetOf(item, rest) ?? (isNode(item) ? item.range?.[0] : undefined);
  }
  const pair = isMap(node)
    ? node.items.findLast(({ key }) => looseKey(String(key)) === looseKey(String(step)))
    : undefined;
  return offsetOf(pair?.value, rest) ?? (isScalar(pair?.key) ? pair.key.range?.[0] : undefined);
}

interface Fault {
  offset: number;
  message: string;
}

/** The library's own search for a repeated key takes time with the square of their number. */
function repetitionIn(document: Document): Fault | undefined {
  let fault: Fault | undefined;
  let aliases = 0;
  const found = (node: unknown, message: string) => {
    fault ??= { offset: (isNode(node) && node.range?.[0]) || 0, message };
  };
  visit(document, {
    Alias(_, alias) {
      if (++aliases > MOST_ALIASES)
        found(alias, `At most ${MOST_ALIASES} aliases are allowed. Write it out.`);
    },
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        const name = isScalar(key) ? key.value : key;
        if (seen.has(name)) found(key, 'This key is set twice. Keep one.');
        seen.add(name);
      }
    },
  });
  return fault;
}

/** Undoes what word processors and phones do to quotes, spaces and line ends. Every letter keeps its place. */
export function straightened(text: string): string {
  return text
    .replace(/[“”„]/g, '"')
    .replace(/\u00a0/g, ' ')
    .replace(/\r(?!\n)/g, '\n');
}

/** The text as a document, and the first thing that is wrong with it as YAML. */
export function readYaml(text: string): { plain: string; document: Document.Parsed; fault?: Fault } {
  const plain = straightened(text.replaceAll('\r\n', '\n'));
  // The failsafe schema keeps 08.30 and 2027-01-10 as they were typed.
  const { document, tooDeep } = parseShallow(plain, 'failsafe');
  const refused = (offset: number, message: string) => ({ plain, document, fault: { offset, message } });
  const [syntax] = document.errors;
  const fence = plain.search(/^```/m);
  if (tooDeep) return refused(tooDeep, TOO_DEEP);
  if (fence >= 0) return refused(fence, 'This line was copied from Markdown. Remove it.');
  if (!syntax) return { plain, document, fault: repetitionIn(document) };
  const [offset] = syntax.pos;
  const [line = ''] = plain.slice(plain.lastIndexOf('\n', offset - 1) + 1).split('\n', 1);
  return refused(offset, /:\s+\*/.test(line) ? NEEDS_QUOTES : (SYNTAX_REMEDIES[syntax.code] ?? OTHER_SYNTAX));
}

/** The settings in a configuration's text, and the plain data they came from. */
export function parseConfig(
  path: string,
  text: string,
  schema: z.ZodMiniType<Settings>,
): { settings: Settings; data: unknown } {
  const { plain, document, fault } = readYaml(text);
  const refuse = (faults: Fault[]) => {
    const lines = faults
      .sort((a, b) => a.offset - b.offset)
      .map(({ offset, message }) => `${path}, line ${plain.slice(0, offset).split('\n').length}: ${message}`);
    return new UsageError([...new Set(lines)].slice(0, MOST_ERRORS_SHOWN).join('\n'));
  };
  if (fault) throw refuse([fault]);

  let data: unknown;
  try {
    data = document.toJS() || {};
  } catch (error) {
    throw new UsageError(
      `${path}: ${oneLine(messageOf(error))}. Write the values out, and quote any that start with "*".`,
    );
  }
  const parsed = schema.safeParse(data);
  if (parsed.success) return { settings: parsed.data, data };
  const start = document.contents?.range[0] ?? 0;
  throw refuse(
    parsed.error.issues.slice(0, MOST_ERRORS_PLACED).map(({ path: keys, message }) => ({
      offset: offsetOf(document.contents, keys) ?? start,
      message,
    })),
  );
}
