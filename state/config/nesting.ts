// The YAML library builds a document by recursion, and near the end of the stack Node may abort rather
// than throw. Its parser does not recurse, so it can look first.
import { Lexer, Parser } from 'yaml';

const DEEPEST = 100;
export const TOO_DEEP = `This is nested too deeply: the limit is ${DEEPEST} levels. Flatten it.`;

/** Where the text is first nested too deeply, if it ever is. */
export function offsetTooDeep(text: string): number | undefined {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    // Its stack also holds the document and the value being read.
    if (parser.stack.length > DEEPEST + 2) return parser.offset;
  }
  return undefined;
}
