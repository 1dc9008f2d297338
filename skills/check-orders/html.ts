// Reads a mail's HTML for its visible text, its JSON-LD and its microdata.
import { Parser } from 'htmlparser2';
import { textOfHtml } from '../_kit/html.ts';

// The parser's time grows with the square of the depth.
const DEEPEST = 2000;
const STRUCK_OUT = /^(s|del|strike)$/;

type Item = Record<string, unknown>;

interface Element {
  /** The microdata item that its children describe. */
  item?: Item;
  isStruckOut: boolean;
  /** Takes the text inside it, when it closes. */
  take?(text: string): void;
  start: number;
}

export interface Page {
  /** Without what is struck out, such as an old price. */
  text: string;
  jsonLd: string[];
  /** In the shape of JSON-LD. */
  microdata: object[];
}

export function readHtml(html: string): Page {
  const page: Omit<Page, 'text'> = { jsonLd: [], microdata: [] };
  const open: Element[] = [];
  let allText = '';
  // Values are assigned last, when slices can share the text. Nested elements would each copy it.
  const steps: (() => void)[] = [];
  // The HTML that is not struck out is `kept`, and then all from `keptFrom` on.
  let kept = '';
  let keptFrom = 0;

  const parser = new Parser({
    onopentag(name, { itemscope, itemtype = '', itemprop, content, href, datetime, type, style = '' }) {
      if (open.length > DEEPEST) throw new Error('The HTML is nested too deeply.');
      const parent = open.at(-1);
      const isStruckOut = parent?.isStruckOut || STRUCK_OUT.test(name) || style.includes('line-through');
      if (isStruckOut && !parent?.isStruckOut) kept += `${html.slice(keptFrom, parser.startIndex)}<${name}>`;
      const element: Element = { item: parent?.item, isStruckOut, start: allText.length };
      const owner = itemprop ? parent?.item : undefined;
      const give = (value: unknown) => {
        if (owner) for (const key of itemprop?.split(/\s+/) ?? []) owner[key] ??= value;
      };
      const stated = content ?? datetime ?? (name === 'link' ? href : undefined);

      if (itemscope !== undefined) {
        element.item = Object.assign(Object.create(null) as Item, { '@type': itemtype.split(/\s+/) });
        page.microdata.push(element.item);
        steps.push(() => give(element.item));
      } else if (stated !== undefined) steps.push(() => give(stated));
      else if (owner) element.take = give;
      if (name === 'script' && /ld\+json/i.test(type ?? '')) element.take = (json) => page.jsonLd.push(json);
      open.push(element);
    },
    ontext(text) {
      allText += text;
    },
    onclosetag() {
      const element = open.pop();
      const end = allText.length;
      if (element?.take) steps.push(() => element.take?.(allText.slice(element.start, end)));
      if (element?.isStruckOut) keptFrom = parser.startIndex;
    },
  });
  parser.end(html);
  for (const step of steps) step();
  // A line break in the source is only a space.
  return { ...page, text: textOfHtml((kept + html.slice(keptFrom)).replace(/\s+/g, ' ')) };
}
