// RSS, Atom, RDF and JSON feeds as one kind of list.
import { type AnyFeed, type AtomFeed, parseFeed } from 'feedsmith';
import { textOfHtml } from '../_kit/html.ts';
import { ServiceError } from '../_kit/service-error.ts';

export interface Item {
  id?: string;
  title: string;
  summary: string;
  link?: string;
  /** The address of its audio, video or other file. */
  enclosure?: string;
  /** NaN if it is not given. */
  published: number;
}

type Fields = Partial<Record<'id' | 'title' | 'summary' | 'link' | 'enclosure' | 'date', string>>;

const MOST_ITEMS = 10_000;

const atomText = (text?: AtomFeed.Text) =>
  text?.value && text.type?.includes('html') ? textOfHtml(text.value) : text?.value;

function fieldsOf({ format, feed }: AnyFeed): { title?: string; items?: Fields[] } {
  switch (format) {
    case 'rss':
      return {
        title: feed.title,
        items: feed.items?.map(({ guid, title, description, link, enclosures, pubDate, dc }) => ({
          id: guid?.value,
          title,
          summary: description,
          link: link ?? enclosures?.[0]?.url,
          enclosure: enclosures?.[0]?.url,
          date: pubDate ?? dc?.dates?.[0],
        })),
      };
    case 'atom':
      return {
        title: atomText(feed.title),
        items: feed.entries?.map(({ id, title, summary, content, links, published, updated }) => ({
          id,
          title: atomText(title),
          summary: (summary ?? content)?.value,
          link: links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href,
          enclosure: links?.find(({ rel }) => rel === 'enclosure')?.href,
          date: published ?? updated,
        })),
      };
    case 'rdf':
      return {
        title: feed.title,
        items: feed.items?.map(({ rdf, title, description, link, dc }) => ({
          id: rdf?.about,
          title,
          summary: description,
          link,
          date: dc?.dates?.[0],
        })),
      };
    case 'json':
      return {
        title: feed.title,
        items: feed.items?.map(({ id, title, summary, content_text, url, attachments, date_published }) => ({
          id,
          title,
          summary: summary ?? content_text,
          link: url,
          enclosure: attachments?.[0]?.url,
          date: date_published,
        })),
      };
  }
}

function itemOf({ id, title, summary = '', link, enclosure, date = '' }: Fields): Item | [] {
  // Many feeds escape a title twice.
  const shown = title?.replace(/&#?\w+;/g, textOfHtml) ?? textOfHtml(summary).trim();
  if (!shown) return [];
  return { id, title: shown, summary, link, enclosure, published: Date.parse(date) };
}

function parse(text: string): AnyFeed {
  try {
    return parseFeed(text);
  } catch {
    throw new ServiceError('it is not a readable RSS or Atom feed. Check its URL', 'refused');
  }
}

export function readFeed(text: string): { title?: string; items: Item[]; skipped: number } {
  const parsed = parse(text);
  // The parser accepts half a document, whose last item would be told again once it was whole.
  if (parsed.format !== 'json' && !/<\/(\w+:)?(rss|feed|rdf)\s*>/i.test(text))
    throw new ServiceError('the download stopped early', 'passing');
  const { title, items: listed = [] } = fieldsOf(parsed);
  if (listed.length > MOST_ITEMS)
    throw new ServiceError(`it has more than ${MOST_ITEMS} items. Follow a shorter feed`, 'refused');
  const items = listed.flatMap(itemOf);
  return { title, items, skipped: listed.length - items.length };
}
