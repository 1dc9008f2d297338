// One pass over a mail's HTML for its visible text, its JSON-LD and its microdata.
import { Parser } from 'htmlparser2';

// The parser's time grows with the square of the depth.
const DEEPEST = 2000;
const HIDDEN = /^(style|script|title|s|del|strike)$/;
const BLOCK = /^(p|div|br|tr|li|h\d|table)$/;

type Item = Record<string, unknown>;

interface Element {
  /** The microdata item that its children describe. */
  item?: Item;
  isHidden: boolean;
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
  const page: Page = { text: '', jsonLd: [], microdata: [] };
  const open: Element[] = [];
  let allText = '';
  // Done last, when slices can share the text. Nested elements would each copy it.
  const steps: (() => void)[] = [];
  const separate = (name: string) => {
    page.text += BLOCK.test(name) ? '\n' : /^t[dh]$/.test(name) ? ' ' : '';
  };

  new Parser({
    onopentag(name, { itemscope, itemtype = '', itemprop, content, href, datetime, type, style = '' }) {
      if (open.length > DEEPEST) throw new Error('The HTML is nested too deeply.');
      const parent = open.at(-1);
      const isHidden = parent?.isHidden || HIDDEN.test(name) || style.includes('line-through');
      const element: Element = { item: parent?.item, isHidden, start: allText.length };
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
      separate(name);
    },
    ontext(text) {
      allText += text;
      if (!open.at(-1)?.isHidden) page.text += text.replace(/\s+/g, ' ');
    },
    onclosetag(name) {
      const element = open.pop();
      const end = allText.length;
      if (element?.take) steps.push(() => element.take?.(allText.slice(element.start, end)));
      separate(name);
    },
  }).end(html);
  for (const step of steps) step();
  return page;
}
