import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { right, wholeFile } from '../contract.ts';
import { defineFile, instantField, union, type ValueOf } from '../state-file.ts';

const fact = () =>
  z.object({
    id: z.string(),
    text: z.string(),
    status: z.enum(['confirmed', 'observed', 'proposed']),
    /** "owner", a skill's name, or "agent:" and who called. */
    source: z.string(),
    evidence: z.array(z.string()),
    created_at: instantField,
    updated_at: instantField,
    confirmed_at: z.nullable(instantField),
    lapses_at: z.nullable(instantField),
    /** Counts the owner's changes, so that a restore needs no clock to tell which is later. */
    revision: z.number(),
  });

export const memory = defineFile({
  name: 'memory.json',
  holds: 'Durable facts and proposals, and a tombstone for each that was forgotten',
  version: 1,
  schema: z.lazy(() =>
    z.object({
      facts: z.array(fact()),
      tombstones: z.array(z.object({ id: z.string(), forgotten_at: instantField })),
      /** The ids of what skills have offered lately, whatever became of it. */
      offered: z.array(z.string()),
    }),
  ),
  empty: { facts: [], tombstones: [], offered: [] },
  restore: (saved, present) => {
    const tombstones = union(saved.tombstones, present.tombstones);
    const forgotten = new Set(tombstones.map(({ id }) => id));
    const revisions = new Map(saved.facts.map(({ id, revision }) => [id, revision]));
    const notOlder = present.facts.filter(({ id, revision }) => revision >= (revisions.get(id) ?? 0));
    return {
      facts: union(saved.facts, notOlder).filter(({ id }) => !forgotten.has(id)),
      tombstones,
      offered: [...new Set([...saved.offered, ...present.offered])],
    };
  },
});
export type Memory = ValueOf<typeof memory>;
export type Fact = Memory['facts'][number];

export const offerFacts = right(memory, 'adds its own observations and proposals', (before, after, actor) => {
  const notItsOwn = ({ facts }: Memory) =>
    facts.filter(({ source, status }) => source !== actor || status === 'confirmed');
  const forgotten = new Set(before.tombstones.map(({ id }) => id));
  const proposed = new Set(before.facts.flatMap(({ id, status }) => (status === 'proposed' ? id : [])));
  return (
    isDeepStrictEqual([notItsOwn(before), before.tombstones], [notItsOwn(after), after.tombstones]) &&
    after.facts.every(({ id, status }) => !forgotten.has(id) && (status === 'proposed' || !proposed.has(id)))
  );
});

export const memoryByOwner = wholeFile(memory);
