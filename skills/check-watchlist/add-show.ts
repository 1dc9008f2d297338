import { UsageError } from '../../rules/errors.ts';
import { quote } from '../../rules/wording.ts';
import { DAYS_BETWEEN_CHECKS, parseExpected } from './expected.ts';
import { findShow, seasonIn } from './find-show.ts';
import type { Commanding } from './manifest.ts';
import { isListedOn, releaseOf } from './release.ts';
import { newShow } from './shows.ts';
import { openTvmaze } from './tvmaze.ts';

interface ShowRequest {
  title: string;
  id?: number;
  season?: number;
  platform?: string;
  episodes?: boolean;
  expected?: string;
}

export async function prepareShow(context: Commanding, asked: ShowRequest, canAsk: boolean) {
  const { title, platform = null, episodes = false } = asked;
  const expected = asked.expected ? parseExpected(asked.expected, context.today) : null;

  const tvmaze = openTvmaze(context.options?.base_url);
  const listing = await tvmaze.listing(asked.id ?? (await findShow(tvmaze, title, canAsk)), episodes);

  const inTitle = seasonIn(title, listing);
  if (inTitle && asked.season && inTitle !== asked.season)
    throw new UsageError(`The title says season ${inTitle}, and --season says ${asked.season}. Give one.`);
  const season = asked.season ?? inTitle ?? null;
  const entry = newShow({ season, platform, episodes, expected }, listing, context);

  const warnings: string[] = [];
  const { channels } = releaseOf(entry, listing, context);
  if (platform && channels.length > 0 && !isListedOn(platform, channels))
    warnings.push(
      `TVmaze lists it on ${channels.join(' and ')}. It counts as out only once it is listed on ${quote(platform)}.`,
    );
  if (expected && !expected.from)
    warnings.push(
      `${quote(expected.text)} is not a date, month, quarter or year, so it is checked every ${DAYS_BETWEEN_CHECKS.year} days.`,
    );
  if (entry.verdict === 'released' && !episodes)
    warnings.push(
      'It is already out, so there is nothing to wait for. Add it with a later --season, or with --episodes.',
    );
  return { entry, warnings };
}
