// Turns a typed title into one TVmaze show and, perhaps, a season.

import { UsageError } from '../../rules/errors.ts';
import { quote, table } from '../../rules/wording.ts';
import { fold } from '../../rules/words.ts';
import type { Tvmaze } from './tvmaze.ts';
import { channelsOf, type Show } from './tvmaze-replies.ts';

/** "Babylon 5" is a title before it is a season, but "Babylon season 5" is only a season. */
function readingsOf(typed: string): { title: string; season?: number }[] {
  const [, title, word, number] = /^(.+?)[\s,:(–—-]+(season\s*|series\s*|s)?(\d{1,2})\)?$/i.exec(typed) ?? [];
  const asSeason = title && Number(number) > 0 ? [{ title, season: Number(number) }] : [];
  return word && asSeason.length > 0 ? asSeason : [{ title: typed }, ...asSeason];
}

const describe = (show: Show) => [
  show.name,
  show.premiered?.slice(0, 4) ?? 'no date',
  channelsOf(show)[0] ?? 'no network',
];

async function choose(shows: readonly Show[], question: string, canAsk: boolean): Promise<number> {
  if (!canAsk) {
    const choices = table(shows.map((show) => ['', ...describe(show), `--id ${show.id}`]));
    throw new UsageError(`${question} Add it again with one of these ids from TVmaze:\n${choices}`);
  }
  const { askChoice } = await import('../_kit/prompts.ts');
  // Keys that are whole numbers would lose TVmaze's order.
  const labels = Object.fromEntries(shows.map((show) => [`#${show.id}`, describe(show).join(', ')]));
  return Number((await askChoice(`${question} Which do you mean?`, labels)).slice(1));
}

export async function findShow(tvmaze: Tvmaze, typed: string, canAsk: boolean): Promise<number> {
  const near = new Map<number, Show>();
  for (const { title } of readingsOf(typed)) {
    const found = await tvmaze.search(title);
    const exact = found.filter(({ name }) => fold(name) === fold(title));
    if (exact.length > 1) return choose(exact, `${exact.length} shows are called ${quote(title)}.`, canAsk);
    if (exact[0]) return exact[0].id;
    for (const show of found) near.set(show.id, show);
  }
  const missing = `TVmaze has no show called ${quote(typed)}.`;
  if (near.size === 0) throw new UsageError(`${missing} Check the spelling.`);
  return choose([...near.values()], missing, canAsk);
}

/** The season that the title ends in, unless that number is part of the show's own name. */
export function seasonIn(typed: string, { name }: Show): number | undefined {
  const [first, second] = readingsOf(typed);
  if (!second) return first?.season;
  return new RegExp(`(?<!\\d)${second.season}\\)?$`).test(name) ? undefined : second.season;
}
