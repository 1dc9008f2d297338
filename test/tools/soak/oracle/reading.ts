import { DateTime } from 'luxon';
import type { Letter } from '../receiver.ts';

/** The date that a brief is for, as its reader would tell: from its heading, and not from its key. */
export function briefDate({ skill, text }: Letter): string | undefined {
  const heading = skill === 'morning-brief' ? /^\w+ (\d+ \w+ \d{4})/.exec(text)?.[1] : undefined;
  return heading && (DateTime.fromFormat(heading, 'd LLLL yyyy', { locale: 'en' }).toISODate() ?? undefined);
}

export function repeatsIn<Item>(items: readonly Item[]): Item[] {
  const seen = new Set<Item>();
  return items.filter((item) => seen.size === seen.add(item).size);
}

export function titleOf({ created_at, text }: Letter): string {
  return `${created_at} "${text.split('\n')[0]}"`;
}
