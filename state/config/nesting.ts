// The YAML library builds a document by recursion, and near the end of the stack Node may abort rather
// than throw. Its parser does not recurse, so it can look first.
import { CST, Lexer, Parser } from 'yaml';

const DEEPEST = 100;
export const TOO_DEEP = `This is nested too deeply: the limit is ${DEEPEST} levels. Flatten it.`;

/** Where the text is first nested too deeply, if it ever is. */
export function offsetTooDeep(text: string): number | undefined {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    const { stack, offset } = parser;
    if (stack.length > DEEPEST && stack.filter(CST.isCollection).length > DEEPEST) return offset;
  }
  return undefined;
}
