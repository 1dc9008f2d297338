import { hash } from 'node:crypto';
import { UsageError } from '../../rules/errors.ts';
import { iso } from '../../rules/time.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { isWebUrl } from '../_kit/http.ts';
import { warningsOf } from './check.ts';
import { checkFeed, urlOf } from './feeds.ts';
import type { Commanding } from './manifest.ts';
import { isPrivateUrl } from './private-url.ts';
import type { FeedEntry } from './state.ts';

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
  { now, home, secrets }: Commanding,
  { title: typed, secret, keyword }: { title: string; secret?: string; keyword?: string },
) {
  const source = secret ? { secret } : sourceOf(typed);
  const blank: FeedEntry = {
    id: `f${digest(JSON.stringify([source, keyword?.toLowerCase()]))}`,
    title: '',
    added_at: iso(now),
    checked_at: iso(now),
    source,
    keyword: keyword ?? null,
    validators: {},
    seen: [],
  };
  const check = await checkFeed(blank, typed || urlOf(source, secrets), now);

  const warnings = warningsOf(check);
  if (typed && 'secret' in source) {
    await saveSecret(home, source.secret, new URL(typed).href);
    warnings.push(
      `The URL looks private, so it is kept in secrets.env as ${source.secret}, and is not backed up.`,
    );
  }
  return { entry: check.entry, warnings };
}
