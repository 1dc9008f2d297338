// Fetches a feed, if it has changed, and picks out what is news.

import { DAY, iso, SECOND } from '../../rules/time.ts';
import { oneLine, shortened } from '../../rules/wording.ts';
import type { PendingItem } from '../../state/files/brief-pending.ts';
import { MIB } from '../../state/read-file.ts';
import type { Secrets } from '../../state/secrets.ts';
import { textOfHtml } from '../_kit/html.ts';
import { isWebUrl, request, statusError, validatorsOf } from '../_kit/http.ts';
import { textOf } from '../_kit/reply-text.ts';
import { requireSecret, ServiceError } from '../_kit/service-error.ts';
import { type Check, MOST_LINES, newsItem } from './check.ts';
import { type Item, readFeed } from './parse-feed.ts';
import { isPrivateUrl } from './private-url.ts';
import { hasOnlyOldKeys, type Recognition, recognise } from './recognise.ts';
import type { FeedEntry } from './state.ts';

const LIMITS = { timeLimit: 20 * SECOND, sizeLimit: 30 * MIB };
const ACCEPT = 'application/rss+xml, application/atom+xml, application/xml;q=0.9, */*;q=0.8';
const LONGEST_TITLE = 100;
const LONGEST_LINK = 200;
// Feeds date items by the day, or in the wrong zone.
const DATING_ERROR = 2 * DAY;

export function urlOf(source: FeedEntry['source'], secrets: Secrets): string {
  if ('url' in source) return source.url;
  const url = requireSecret(secrets, source.secret);
  if (isWebUrl(url)) return url;
  throw new ServiceError(
    `${source.secret} is not a URL. Run \`daybell secret set ${source.secret}\``,
    'access',
  );
}

/** A private feed may quote its own address. */
function shortTitle({ source }: FeedEntry, title: string): string {
  return shortened(oneLine('url' in source ? title : title.replace(/:\/\/\S*/g, '://…')), LONGEST_TITLE);
}

/** A private feed's links are as private as the feed. */
function publicLink({ source }: FeedEntry, { link }: Item): string {
  if (!link || !('url' in source) || !URL.canParse(link, source.url)) return '';
  const url = new URL(link, source.url);
  return isWebUrl(url.href) && !isPrivateUrl(url) && url.href.length <= LONGEST_LINK ? ` ${url.href}` : '';
}

function mentions({ title, summary }: Item, keyword: string): boolean {
  const folded = (text: string) => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
  const sought = folded(keyword);
  const before = folded(`${title} ${textOfHtml(summary)}`)
    .split(sought)
    .slice(0, -1);
  // LTS is not in "results". Scripts without letter case may have no spaces between words.
  return before.some((text) => !/^\p{Ll}{2}$/u.test(text.slice(-1) + sought[0]));
}

function newsOf(feed: FeedEntry, items: Recognition['fresh']): PendingItem[] {
  // A feed that starts to list more of its archive has nothing new.
  const isPast = ({ published }: Item) => published < Date.parse(feed.added_at) - DATING_ERROR;
  const fresh = items
    .filter((item) => !isPast(item) && (!feed.keyword || mentions(item, feed.keyword)))
    .sort((a, b) => (b.published || 0) - (a.published || 0));
  const isMany = fresh.length > MOST_LINES;
  const more = isMany ? `, and ${fresh.length - 1} more` : '';
  const line = (item: Item) =>
    `${feed.title}: ${shortTitle(feed, item.title)}${more}${publicLink(feed, item)}`;
  return fresh.slice(0, isMany ? 1 : MOST_LINES).map((item) => newsItem(feed, item.key, line(item)));
}

export async function checkFeed(feed: FeedEntry, url: string, now: number): Promise<Check<FeedEntry>> {
  // Old keys say little, so they are replaced without waiting for the feed to change.
  const validators = hasOnlyOldKeys(feed.seen) ? {} : feed.validators;
  const reply = await request(url, { headers: { accept: ACCEPT, ...validators }, ...LIMITS });
  const checked = { ...feed, checked_at: iso(now) };
  if (reply.status === 304) return { entry: checked, news: [], skipped: 0 };
  if (!reply.ok) throw statusError(reply, 'Check its URL');

  const { title, items, skipped } = readFeed(textOf(reply));
  const { fresh, seen } = recognise(items, feed.seen, Date.parse(feed.checked_at));
  // A name with letters that could not be read is taken again.
  const name = feed.title.includes('\ufffd') ? '' : feed.title;
  const entry = {
    ...checked,
    title: name || shortTitle(feed, title ?? '') || `Feed ${feed.id}`,
    validators: validatorsOf(reply),
    seen,
  };
  const isGarbled = items.some(({ title, summary }) => `${title}${summary}`.includes('\ufffd'));
  return { entry, news: newsOf(entry, fresh), skipped, isGarbled };
}
