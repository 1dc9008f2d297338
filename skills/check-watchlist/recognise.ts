// Tells which of a feed's items have been seen before. No one field will do: some feeds make new ids on each
// build, some reuse an id for a new item, and any may edit a title or a date. So the fields are weighed together.
import { hash } from 'node:crypto';
import { remember } from './check.ts';
import type { Item } from './parse-feed.ts';

const FIELDS = ['id', 'page', 'link', 'title', 'date', 'text'] as const;
type Field = (typeof FIELDS)[number];

/** A hash of each field, since a private feed's ids and links can hold its token. Empty if it is missing. */
type Marks = Record<Field, string>;

interface Listing {
  /** False for a mark that several of the listed items have, such as a link to the home page. */
  isTelling(field: Field, mark: string): boolean;
  /** Whether some item has kept its id since it was last seen. */
  keepsIds: boolean;
  isSingle: boolean;
}

// Bounds the work for a feed whose items are all alike.
const MOST_CANDIDATES = 8;

const markOf = (text: string | undefined, length = 6) =>
  text ? hash('sha256', text, 'base64url').slice(0, length) : '';

const pageOf = ({ link }: Item) => link?.replace(/\?.*/, '');

function marksOf(item: Item): Marks {
  const { id, link, title, published, summary } = item;
  return {
    id: markOf(id),
    page: markOf(pageOf(item)),
    link: markOf(link),
    title: markOf(title),
    date: markOf(published ? String(published) : ''),
    text: markOf(summary),
  };
}

const recordOf = (marks: Marks) => FIELDS.map((field) => marks[field]).join('.');
const contentOf = (marks: Marks) => recordOf({ ...marks, id: '', link: '' });

function parseRecord(record: string): Marks {
  const [id = '', page = '', link = '', title = '', date = '', text = ''] = record.split('.');
  return { id, page, link, title, date, text };
}

/** Above zero when the two are one item. */
function likeness(listed: Marks, known: Marks, { isTelling, keepsIds, isSingle }: Listing): number {
  const differs = (field: Field) => !!listed[field] && !!known[field] && listed[field] !== known[field];
  const agrees = (field: Field) => listed[field] === known[field] && isTelling(field, listed[field]);
  const weigh = (field: Field, pro: number, contra: number) =>
    agrees(field) ? pro : differs(field) ? -contra : 0;

  // The next edition of a forecast or a digest, which may well keep its title and its link.
  if (differs('id') && differs('date') && differs('text')) return 0;
  const weight =
    weigh('id', 3, keepsIds ? 3 : 0) +
    // A feed of one item often gives each the same link. A query alone may change for tracking.
    weigh('link', isSingle ? 1 : 3, differs('page') ? 2 : 0) +
    weigh('title', 3, 2) +
    weigh('date', 2, 2) +
    weigh('text', 2, 2);
  const isUnchanged = contentOf(listed) === contentOf(known) && !(keepsIds && differs('id'));
  return isUnchanged ? Math.max(weight, 1) : weight;
}

/** The known item that each listed one is, if any. The likest pairs go first, and no item is in two pairs. */
function pairUp(listed: readonly Marks[], known: readonly Marks[]): Map<Marks, Marks> {
  const keysOf = (marks: Marks) => [
    contentOf(marks),
    `${marks.id} ${contentOf(marks)}`,
    ...FIELDS.flatMap((field) => (marks[field] ? `${field} ${marks[field]}` : [])),
  ];
  const index = (all: readonly Marks[]) =>
    Map.groupBy(
      all.flatMap((marks) => keysOf(marks).map((key) => ({ key, marks }))),
      ({ key }) => key,
    );
  const [listedBy, knownBy] = [index(listed), index(known)];
  const candidates = listed.flatMap((item) => {
    const sharing = keysOf(item).flatMap((key) => knownBy.get(key)?.slice(0, MOST_CANDIDATES) ?? []);
    return [...new Set(sharing.map(({ marks }) => marks))].map((earlier) => ({ item, earlier }));
  });
  const listing: Listing = {
    isTelling: (field, mark) => listedBy.get(`${field} ${mark}`)?.length === 1,
    keepsIds: candidates.some(
      ({ item, earlier }) => item.id && item.id === earlier.id && item.title === earlier.title,
    ),
    isSingle: listed.length === 1,
  };
  const likestFirst = candidates
    .map((pair) => ({ ...pair, weight: likeness(pair.item, pair.earlier, listing) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);

  const pairs = new Map<Marks, Marks>();
  const taken = new Set<Marks>();
  for (const { item, earlier } of likestFirst) {
    if (pairs.has(item) || taken.has(earlier)) continue;
    pairs.set(item, earlier);
    taken.add(earlier);
  }
  return pairs;
}

/** Version 0.1.0 stored one hash for an item: of its id, or else of its link and title. */
const isOldKey = (record: string) => !record.includes('.');

export const hasOnlyOldKeys = (seen: readonly string[]) => seen.length > 0 && seen.every(isOldKey);

function oldKeysOf(item: Item): string[] {
  const identity = item.id ?? `${pageOf(item)} ${item.title}`;
  // That version read every feed as UTF-8, and so lost the accented letters of any other.
  return [identity, identity.replace(/\P{ASCII}/gu, '\ufffd')].map((text) => markOf(text, 11));
}

export interface Recognition {
  /** `key` stays the same if the item is found again under another id. */
  fresh: (Item & { key: string })[];
  /** What to remember from now on. */
  seen: string[];
}

/** `lastCheck` is when `seen` was stored. */
export function recognise(items: readonly Item[], seen: readonly string[], lastCheck: number): Recognition {
  const oldKeys = new Set(seen.filter(isOldKey));
  const described = items.map((item) => ({
    item,
    marks: marksOf(item),
    oldKey: oldKeys.size > 0 ? oldKeysOf(item).find((key) => oldKeys.has(key)) : undefined,
  }));
  // An item may be listed twice.
  const byName = new Map(
    described.map((one) => [
      recordOf(one.marks.id ? { ...one.marks, date: '', text: '' } : { ...one.marks, text: '' }),
      one,
    ]),
  );
  const listed = [...byName.values()];
  const pairs = pairUp(
    listed.map(({ marks }) => marks),
    seen.filter((record) => !isOldKey(record)).map(parseRecord),
  );

  // If no old key fits, the ids may all have been made anew, and then only a date shows what is news.
  const isAdrift = hasOnlyOldKeys(seen) && !listed.some(({ oldKey }) => oldKey);
  const isBuildDate = listed.length > 1 && new Set(listed.map(({ marks }) => marks.date)).size === 1;
  const isRecent = ({ published }: Item) =>
    !isBuildDate && (published ? published > lastCheck : listed.length === 1);
  const fresh = listed
    .filter(({ item, marks, oldKey }) => !oldKey && !pairs.has(marks) && (!isAdrift || isRecent(item)))
    .map(({ item, marks }) => ({ ...item, key: markOf(recordOf({ ...marks, id: '' }), 11) }));

  const replaced = new Set([...pairs.values().map(recordOf), ...listed.map(({ oldKey }) => oldKey)]);
  return {
    fresh,
    seen: remember(
      seen.filter((record) => !replaced.has(record)),
      listed.map(({ marks }) => recordOf(marks)),
    ),
  };
}
