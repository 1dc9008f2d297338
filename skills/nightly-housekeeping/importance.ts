import type { Entry } from './log.ts';

/** The most important comes first. */
export const IMPORTANCES = ['permanent', 'medium', 'short'] as const;
type Importance = (typeof IMPORTANCES)[number];

export const TAG =
  /#(?:permanent|medium|short)(?![\w-])|\[(?:permanent|medium|short)\]|^(?:permanent|medium|short):/gi;

const LASTING =
  /\b(prefer(s|red|ence|ences)?|decided|decision|always|from now on|remember|allerg(y|ies|ic)|birthday|anniversary|favou?rite)\b/i;
const PASSING =
  /\b(running late|on my way|omw|eta|brb|be right back|parked|parking|traffic|weather|lunch|coffee|delayed|arrived|picked up|dropped off)\b/i;

/** A tag decides. Without one, keywords do. */
export function importanceOf({ labels, text }: Entry): Importance {
  const tags = [...labels, ...(text.match(TAG) ?? [])].map((tag) =>
    tag.replace(/[#[\]:]/g, '').toLowerCase(),
  );
  const tagged = IMPORTANCES.find((importance) => tags.includes(importance));
  return tagged ?? (LASTING.test(text) ? 'permanent' : PASSING.test(text) ? 'short' : 'medium');
}
