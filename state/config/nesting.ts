// The YAML library builds a document by recursion, and near the end of the stack Node may abort rather
// than throw. Its parser does not recurse, so the depth can be checked between the two.
import { Composer, CST, type Document, Lexer, Parser, YAMLParseError } from 'yaml';

const DEEPEST = 100;
export const TOO_DEEP = `This is nested too deeply: the limit is ${DEEPEST} levels. Flatten it.`;

/** As `parseDocument`. Text that is nested too deeply gives an empty document, and where that starts. */
export function parseShallow(
  text: string,
  schema: 'failsafe' | 'json',
): { document: Document.Parsed; tooDeep?: number } {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    const { stack, offset } = parser;
    if (stack.length > DEEPEST && stack.filter(CST.isCollection).length > DEEPEST)
      return { ...parseShallow('', schema), tooDeep: offset };
  }
  const composer = new Composer({ schema, uniqueKeys: false, logLevel: 'error' });
  const [first, second] = composer.compose([...tokens, ...parser.end()], true, text.length);
  const document = first as Document.Parsed;
  if (second)
    document.errors.push(new YAMLParseError([second.range[0], second.range[1]], 'MULTIPLE_DOCS', ''));
  return { document };
}
