// Tells which of a feed's items have been seen before. No one field will do: some feeds make new ids on each
// build, some reuse an id for a new item, and any may edit a title or a date. So the fields vote.
import { hash } from 'node:crypto';
import { remember } from './check.ts';
import type { Item } from './parse-feed.ts';

const FIELDS = ['id', 'page', 'link', 'title', 'date', 'text', 'enclosure'] as const;
type Field = (typeof FIELDS)[number];

/** A hash of each field, since a private feed's ids and links can hold its token. Empty if it is missing. */
type Marks = Record<Field, string>;

interface Listing {
  /** False for a mark that several of the listed items have, such as a link to the home page. */
  isUnique(field: Field, mark: string): boolean;
  /** Whether at least half of the items have kept their ids, so that a new id means something. */
  keepsIds: boolean;
  isSingle: boolean;
}

// This bounds the work for a feed whose items are all alike.
const MOST_CANDIDATES = 8;
// Counts such as "7 comments" and "Points: 12" change while the item stays the same.
const COUNT = /\b\d{1,9} \p{Ll}+|(?<=\p{L}: )\d{1,9}(?![\d°]|[.,:]\d)/gu;
const COUNT_IN_TITLE = / ?[([]\d{1,9} \p{Ll}+[)\]]/gu;

const markOf = (text: string | undefined, length = 6) =>
  text ? hash('sha256', text, 'base64url').slice(0, length) : '';

/** A query may change on each build, for tracking or as a signature. */
const withoutQuery = (url?: string) => url?.replace(/\?.*/, '');

function marksOf({ id, link, title, published, summary, enclosure }: Item): Marks {
  return {
    id: markOf(id),
    page: markOf(withoutQuery(link)),
    link: markOf(link),
    title: markOf(title.replace(COUNT_IN_TITLE, '')),
    date: markOf(published ? String(published) : ''),
    text: markOf(summary.replace(COUNT, '#')),
    enclosure: markOf(withoutQuery(enclosure)),
  };
}

const recordOf = (marks: Marks) => FIELDS.map((field) => marks[field]).join('.');
const contentOf = (marks: Marks) => recordOf({ ...marks, id: '', link: '' });

function parseRecord(record: string): Marks {
  const [id = '', page = '', link = '', title = '', date = '', text = '', enclosure = ''] = record.split('.');
  return { id, page, link, title, date, text, enclosure };
}

function isSameItem(listed: Marks, known: Marks, { isUnique, keepsIds, isSingle }: Listing): boolean {
  const differs = (field: Field) => !!listed[field] && !!known[field] && listed[field] !== known[field];
  const agrees = (field: Field) => listed[field] === known[field] && isUnique(field, listed[field]);

  // The next edition of a bulletin or a forecast may keep the title and link of the last one.
  const isNextEdition =
    (differs('enclosure') && (differs('id') || differs('date'))) ||
    (differs('text') && differs('title') && differs('date')) ||
    (differs('text') && differs('id') && (isSingle || keepsIds) && !agrees('date'));
  // A feed of one item often reuses its id and link, so only the date can show that a change is an edit.
  const isReplaced = isSingle && (differs('title') || differs('page')) && !agrees('date');
  if (isNextEdition || isReplaced) return false;

  // The id, link and title have a vote each, and the date and summary break a tie.
  const votes = [
    Number(agrees('id')) - Number(keepsIds && differs('id')),
    Number(agrees('link') || agrees('page')) - Number(differs('page')),
    Number(agrees('title')) - Number(differs('title')),
  ].reduce((sum, vote) => sum + vote);
  return votes === 0 ? agrees('date') || !(differs('date') || differs('text')) : votes > 0;
}

/** The known item that each listed one is, if any. The closest pairs go first, and no item is in two pairs. */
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
  const idsWithTitles = new Set(known.map(({ id, title }) => `${id} ${title}`));
  const keptIds = listed.filter(({ id, title }) => id && idsWithTitles.has(`${id} ${title}`));
  const listing: Listing = {
    isUnique: (field, mark) => listedBy.get(`${field} ${mark}`)?.length === 1,
    keepsIds: keptIds.length >= listed.length / 2,
    isSingle: listed.length === 1,
  };
  const closestFirst = candidates
    .filter(({ item, earlier }) => isSameItem(item, earlier, listing))
    .map((pair) => ({ ...pair, shared: FIELDS.filter((field) => pair.item[field] === pair.earlier[field]) }))
    .sort((a, b) => b.shared.length - a.shared.length);

  const pairs = new Map<Marks, Marks>();
  const taken = new Set<Marks>();
  for (const { item, earlier } of closestFirst) {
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
  const identity = item.id ?? `${withoutQuery(item.link)} ${item.title}`;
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
  const nameOf = (marks: Marks) => recordOf({ ...marks, date: marks.id ? '' : marks.date, text: '' });
  const listed = [...new Map(described.map((one) => [nameOf(one.marks), one])).values()];
  const pairs = pairUp(
    listed.map(({ marks }) => marks),
    seen.filter((record) => !isOldKey(record)).map(parseRecord),
  );

  // If no old key fits, the ids may all have been made anew, and then only a date shows what is news.
  const hasNewIds = hasOnlyOldKeys(seen) && !listed.some(({ oldKey }) => oldKey);
  const isBuildDate = listed.length > 1 && new Set(listed.map(({ marks }) => marks.date)).size === 1;
  const isRecent = ({ published }: Item) =>
    !isBuildDate && (published ? published > lastCheck : listed.length === 1);
  const fresh = listed
    .filter(({ item, marks, oldKey }) => !oldKey && !pairs.has(marks) && (!hasNewIds || isRecent(item)))
    .map(({ item, marks }) => ({ ...item, key: markOf(recordOf({ ...marks, id: '' }), 11) }));

  const replaced = new Set([...pairs.values().map(recordOf), ...listed.map(({ oldKey }) => oldKey)]);
  const remaining = seen.filter((record) => !replaced.has(record));
  const current = listed.map(({ marks }) => recordOf(marks));
  return { fresh, seen: remember(remaining, current) };
}
