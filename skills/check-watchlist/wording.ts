// An entry as the commands show it.
import { formatDate } from '../../rules/local-time.ts';
import { quote } from '../../rules/wording.ts';
import { credit } from './shows.ts';
import { type Entry, isShow, type ShowEntry } from './state.ts';

export const EMPTY = 'The watchlist is empty. Add a show or a feed with `daybell watchlist add`.';
export const CREDIT = 'Show data is from TVmaze (https://www.tvmaze.com), under CC BY-SA.';

function progressOf({ verdict, premiere, expected, platform }: ShowEntry): string {
  const date = premiere && formatDate(premiere, 'd LLL y');
  const where = platform ? ` on ${platform}` : '';
  if (verdict === 'released') return `out${where} since ${date}`;
  if (verdict === 'cancelled') return 'ended before it came out';
  if (verdict === 'unknown') return `premiered ${date}, not known to be${where}`;
  return `awaited${where}, ${date ? `premieres ${date}` : expected ? `expected ${expected.text}` : 'no date yet'}`;
}

export function detailsOf(entry: Entry): string {
  if (isShow(entry)) return `${progressOf(entry)}${entry.episodes ? '; each new episode' : ''}`;
  const { source, keyword } = entry;
  return `${'url' in source ? source.url : `feed in ${source.secret}`}${keyword ? `; only ${quote(keyword)}` : ''}`;
}

export function entryJson(entry: Entry): object {
  const { id, title, added_at, checked_at } = entry;
  const common = { id, title, added_at, checked_at };
  if (!isShow(entry)) return { kind: 'feed', ...common, ...entry.source, keyword: entry.keyword };
  const { tvmaze_id, season, platform, episodes, expected, verdict, premiere } = entry;
  const asked = { season, platform, episodes, expected: expected?.text ?? null };
  return { kind: 'show', ...common, tvmaze_id, url: credit(entry), ...asked, verdict, premiere };
}
