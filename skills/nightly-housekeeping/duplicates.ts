// Finds the entries that a newer one repeats, and gives their times to that one.
import { IMPORTANCES, importanceOf } from './importance.ts';
import type { DatedEntry, Entry, Mention } from './log.ts';
import { readingsOf, wordingOf } from './readings.ts';

interface Repeats {
  removed: Set<Entry>;
  /** For each entry that stands for others, the times of those others. */
  mentions: Map<Entry, Mention[]>;
}

/** A label such as [ana] is part of what an entry says. */
function keyOf({ labels }: Entry, words: readonly string[]): string {
  const named = labels.filter(
    (label) => !IMPORTANCES.some((importance) => importance === label.toLowerCase()),
  );
  return `${named.join()}\n${words.join(' ')}`;
}

function lastsAsLong(newer: Entry, older: Entry): boolean {
  return IMPORTANCES.indexOf(importanceOf(newer)) <= IMPORTANCES.indexOf(importanceOf(older));
}

/**
 * Only a kept entry can stand for an older one, so a second pass finds nothing more. An entry that shows
 * a time from before `firstDate` stays, or a daily habit would gather on one endless line.
 */
export function findRepeats(oldestFirst: readonly DatedEntry[], firstDate: string): Repeats {
  const repeats: Repeats = { removed: new Set(), mentions: new Map() };
  const saying = new Map<string, (DatedEntry & { marks: Set<string>; isPart: boolean })[]>();

  for (const { date, entry } of oldestFirst.toReversed()) {
    const { words, marks } = wordingOf(entry.text);
    const mayGo = entry.mentions.every((mention) => (mention.date ?? date) >= firstDate);
    const kept =
      mayGo &&
      saying
        .get(keyOf(entry, words))
        ?.findLast((newer) => marks.isSubsetOf(newer.marks) && lastsAsLong(newer.entry, entry));
    if (!kept) {
      for (const { words: said, isPart } of readingsOf(words))
        saying.getOrInsert(keyOf(entry, said), []).push({ date, entry, marks, isPart });
      continue;
    }
    repeats.removed.add(entry);
    const mentions = repeats.mentions.getOrInsert(kept.entry, []);
    const times: Mention[] = [{ time: entry.time, isPart: false }, ...entry.mentions];
    for (const { date: day = date, time, isPart } of times)
      mentions.push({ date: day === kept.date ? undefined : day, time, isPart: isPart || kept.isPart });
  }
  return repeats;
}
