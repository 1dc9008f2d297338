import type { Listing } from './state.ts';
import { squashed, wordsOf } from './words.ts';

const FILE_NAMES = new Map([
  ['c++', 'cpp'],
  ['c#', 'dotnet'],
  ['net', 'dotnet'],
  ['js', 'javascript'],
]);

export function sourceOfTopic(topic: string): string {
  const word = squashed(topic);
  return `confs.tech/${FILE_NAMES.get(word) ?? encodeURIComponent(word)}`;
}

/** Conferences run words together, as in DevOpsDays and PHPCon. JavaScript is still not about Java. */
function wordsInName(name: string): string {
  const boundary = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\d)/gu;
  return wordsOf(name.replaceAll('JavaScript', 'Javascript').replace(boundary, ' '));
}

/** A listing is on a topic when confs.tech files it there, or its name has the topic as whole words. */
export function onAnyTopic(topics: readonly string[]): (listing: Listing) => boolean {
  const sources = new Set(topics.map(sourceOfTopic));
  const spellings = topics.map((topic) => [...squashed(topic)].map((letter) => `[${letter}]`).join(' ?'));
  const pattern = new RegExp(`(^| )(${spellings.join('|')})(days?|conf?|summit|fest|camp)?( |$)`, 'u');
  return ({ source, name }) => sources.has(source) || pattern.test(wordsInName(name));
}
