import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';

const HIDDEN = /^(style|script|title)$/;
const BLOCK = /^(p|div|br|tr|li|h\d|table)$/;
const CELL = /^t[dh]$/;

/**
 * The visible text, with a line break around each block. The text's own line breaks stay, since it may be
 * plain text. It reads tokens alone, because a parser's time grows with the square of the depth.
 */
export function textOfHtml(source: string): string {
  // A "<" that nothing closes, as in "takes <an hour", would swallow the rest.
  const tagsEnd = source.lastIndexOf('>') + 1;
  const html = source.slice(0, tagsEnd) + source.slice(tagsEnd).replaceAll('<', '&lt;');
  let text = '';
  let isHidden = false;
  const onTag = (opens: boolean) => (start: number, end: number) => {
    const name = html.slice(start, end).toLowerCase();
    isHidden = opens && HIDDEN.test(name);
    text += BLOCK.test(name) ? '\n' : CELL.test(name) ? ' ' : '';
  };
  const wanted: Partial<TokenizerCallbacks> = {
    onopentagname: onTag(true),
    onclosetag: onTag(false),
    ontext(start, end) {
      if (!isHidden) text += html.slice(start, end);
    },
    ontextentity(codePoint) {
      if (!isHidden) text += String.fromCodePoint(codePoint);
    },
  };
  const ignore = () => {};
  const callbacks = new Proxy(wanted, { get: (own, name) => Reflect.get(own, name) ?? ignore });
  const tokenizer = new Tokenizer({}, callbacks as TokenizerCallbacks);
  tokenizer.write(html);
  tokenizer.end();
  return text;
}
