// What a skill may do with memory. Its manifest needs `offerFacts` in `writes`.
import { looksLikeCredential } from '../../rules/credentials.ts';
import { LONGEST_FACT, PROPOSAL_LIFE, standingOf } from '../../rules/memory.ts';
import { BLANK } from '../../rules/secret-filter.ts';
import { iso } from '../../rules/time.ts';
import { oneLine, shortened } from '../../rules/wording.ts';
import type { State } from '../../state/contract.ts';
import { type Fact, type Memory, memory } from '../../state/files/memory.ts';
import type { Secrets } from '../../state/secrets.ts';
import { digest } from './digest.ts';

export const MOST_FACTS = 10_000;
export const MOST_WAITING = 200;
// These limits go by count and not by age, so that no wrong clock can erase anything.
const UNCONFIRMED_KEPT = 1000;
const OFFERS_KEPT = 10_000;

export interface Offer {
  /** Where it came from, such as a watch's id. Never make it from the text, since its digest outlives forgetting. */
  key: string;
  /** `observed` was seen to happen. `proposed` was inferred, and needs the owner's word. */
  status: 'observed' | 'proposed';
  text: string;
  evidence?: string[];
}

export function holdsCredential(secrets: Secrets, ...texts: string[]): boolean {
  return texts.some((text) => secrets.redact(text).includes(BLANK) || looksLikeCredential(text));
}

export function factId(...origin: string[]): string {
  return digest(...origin).slice(0, 8);
}

export function newFact(
  { id, text, status, source, evidence }: Pick<Fact, 'id' | 'text' | 'status' | 'source' | 'evidence'>,
  now: number,
): Fact {
  return {
    id,
    text: shortened(oneLine(text), LONGEST_FACT),
    status,
    source,
    evidence: evidence.map(oneLine),
    created_at: iso(now),
    updated_at: iso(now),
    confirmed_at: status === 'confirmed' ? iso(now) : null,
    lapses_at: status === 'proposed' ? iso(now + PROPOSAL_LIFE) : null,
    revision: 0,
  };
}

/** Ignores spacing and a closing full stop. Letter case counts, since it can be all that a correction changes. */
function gistOf(text: string): string {
  return oneLine(text).normalize('NFC').replace(/\.$/, '');
}

export function factSaying({ facts }: Memory, text: string): Fact | undefined {
  const gist = gistOf(text);
  return facts.find((fact) => gistOf(fact.text) === gist);
}

/** Adds an observation or a proposal, unless there is no room. Its source's oldest make way for it. */
export function withUnconfirmed(stored: Memory, fresh: Fact, now: number): Memory | undefined {
  const own = stored.facts.filter(({ source, status }) => source === fresh.source && status === fresh.status);
  if (own.filter((fact) => standingOf(fact, now) === 'proposed').length >= MOST_WAITING) return undefined;
  const oldest = new Set(own.slice(0, 1 - UNCONFIRMED_KEPT));
  const facts = [...stored.facts.filter((fact) => !oldest.has(fact)), fresh];
  return facts.length > MOST_FACTS ? undefined : { ...stored, facts };
}

/**
 * Records each key once, whatever has become of it since, so it is safe to repeat. `source` is the skill's
 * name. Counts what it added, and what it refused for holding a credential.
 */
export async function remember(
  { state, secrets, now }: { state: State<never, typeof memory>; secrets: Secrets; now: number },
  source: string,
  ...offers: Offer[]
): Promise<{ added: number; refused: number }> {
  const counts = { added: 0, refused: 0 };
  if (offers.length === 0) return counts;
  const candidates = offers.map(({ key, evidence = [], ...offer }) => ({
    fact: newFact({ ...offer, id: factId(source, key), source, evidence }, now),
    isRefused: holdsCredential(secrets, offer.text.slice(0, 2 * LONGEST_FACT), ...evidence),
  }));
  await state.update(memory, (before) => {
    Object.assign(counts, { added: 0, refused: 0 });
    const offered = new Set(before.offered);
    const known = new Set([...before.facts, ...before.tombstones].map(({ id }) => id));
    const gists = new Set(['', ...before.facts.map(({ text }) => gistOf(text))]);
    let stored = before;
    for (const { fact, isRefused } of candidates) {
      if (offered.has(fact.id) || known.has(fact.id)) continue;
      if (isRefused) counts.refused++;
      else if (!gists.has(gistOf(fact.text))) {
        const grown = withUnconfirmed(stored, fact, now);
        if (!grown) break;
        stored = grown;
        gists.add(gistOf(fact.text));
        counts.added++;
      }
      offered.add(fact.id);
    }
    return { ...stored, offered: [...offered].slice(-OFFERS_KEPT) };
  });
  return counts;
}
