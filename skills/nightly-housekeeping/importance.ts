import type { Entry } from './log.ts';

/** Most important first. */
export const IMPORTANCES = ['permanent', 'medium', 'short'] as const;
export type Importance = (typeof IMPORTANCES)[number];

export const TAG =
  /#(permanent|medium|short)(?![\w-])|\[(permanent|medium|short)\]|^(permanent|medium|short):/gi;

const LASTING =
  /\b(prefer(s|red|ence|ences)?|decided|decision|always|from now on|remember|allerg(y|ies|ic)|birthday|anniversary|favou?rite)\b/i;
const PASSING =
  /\b(running late|on my way|omw|eta|brb|be right back|parked|parking|traffic|weather|lunch|coffee|delayed|arrived|picked up|dropped off)\b/i;

function taggedImportance({ labels, text }: Entry): Importance | undefined {
  const tags = [
    ...labels.map((label) => label.toLowerCase()),
    ...[...text.matchAll(TAG)].map((match) => (match[1] ?? match[2] ?? match[3])?.toLowerCase()),
  ];
  return IMPORTANCES.find((importance) => tags.includes(importance));
}

export function importanceOf(entry: Entry): Importance {
  return (
    taggedImportance(entry) ??
    (LASTING.test(entry.text) ? 'permanent' : PASSING.test(entry.text) ? 'short' : 'medium')
  );
}
