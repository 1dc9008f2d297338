import { hash } from 'node:crypto';
import { UsageError } from '../../rules/errors.ts';
import { iso } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import { isWebUrl } from '../../skills/_kit/http.ts';
import { checkFeed, urlOf } from '../../skills/check-watchlist/feeds.ts';
import { isPrivateUrl } from '../../skills/check-watchlist/private-url.ts';
import type { FeedEntry } from '../../state/files/watchlist.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import type { Session } from '../session.ts';

export interface FeedRequest {
  title: string;
  secret?: string;
  keyword?: string;
}

const digest = (text: string) => hash('sha256', text).slice(0, 8);

function sourceOf(typed: string): FeedEntry['source'] {
  if (!isWebUrl(typed))
    throw new UsageError('A feed’s URL must start with https:// or http://, and be whole.');
  const url = new URL(typed);
  if (isPrivateUrl(url)) return { secret: `DAYBELL_FEED_${digest(url.href).toUpperCase()}` };
  url.hash = '';
  return { url: url.href };
}

/** Reads the feed once, so that what it lists today is never told. */
export async function prepareFeed(
  session: Session,
  asked: FeedRequest,
): Promise<{ entry: FeedEntry; warnings: string[] }> {
  const { title: typed, secret, keyword = null } = asked;
  const now = session.clock();
  const source = secret ? { secret } : sourceOf(typed);
  const blank: FeedEntry = {
    id: `f${digest(JSON.stringify([source, keyword?.toLowerCase()]))}`,
    title: '',
    added_at: iso(now),
    checked_at: iso(now),
    source,
    keyword,
    validators: {},
    seen: [],
  };
  const { entry, skipped } = await checkFeed(blank, typed || urlOf(source, session.secrets), now);

  const warnings = skipped > 0 ? [`Skipped ${count(skipped, 'malformed item')}.`] : [];
  if (typed && 'secret' in source) {
    await saveSecret(session.home, source.secret, new URL(typed).href);
    warnings.push(
      `The URL looks private, so it is kept in secrets.env as ${source.secret}, and is not backed up.`,
    );
  }
  return { entry, warnings };
}
