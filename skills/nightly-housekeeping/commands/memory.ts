// No error here repeats what was typed, and nothing here writes to the activity log or the outbox.
import * as z from 'zod/mini';
import { UsageError } from '../../../rules/errors.ts';
import { formatMoment } from '../../../rules/local-time.ts';
import { LONGEST_FACT, standingOf } from '../../../rules/memory.ts';
import { iso } from '../../../rules/time.ts';
import { oneLine } from '../../../rules/wording.ts';
import { type Fact, type Memory, memory } from '../../../state/files/memory.ts';
import { uniqueId } from '../../../state/unique-id.ts';
import { type Answer, command } from '../../_kit/command.ts';
import { described, flag, option } from '../../_kit/inputs.ts';
import {
  factId,
  factSaying,
  holdsCredential,
  MOST_FACTS,
  MOST_WAITING,
  newFact,
  withUnconfirmed,
} from '../../_kit/memory.ts';
import type { Commanding } from '../manifest.ts';
import { clearTraces } from '../traces.ts';

const HOW_TO_ANSWER =
  'Keep a proposal with `daybell memory confirm <id>`, or drop it with `daybell memory forget <id>`.';

const id = z.string().check(z.trim(), z.toLowerCase());
const line = z
  .string()
  .check(
    z.maxLength(
      LONGEST_FACT,
      `It can have ${LONGEST_FACT} characters at most. Use \`daybell note\` for more.`,
    ),
    z.overwrite(oneLine),
    z.minLength(1, 'It cannot be empty.'),
  );
const statement = z.object({
  text: described(line, 'one durable fact, in a line, with no credentials'),
  evidence: option('text', 'a link or remark that bears it out', line),
});

function refuseCredentials({ secrets }: Commanding, ...texts: string[]): void {
  if (holdsCredential(secrets, ...texts))
    throw new UsageError(
      'That looks like a password, token or key, so it was not stored. Memory keeps no credentials: see `daybell secret set --help`.',
    );
}

function statedFact(
  context: Commanding,
  { text, evidence: given }: z.output<typeof statement>,
  origin: Pick<Fact, 'status' | 'source'>,
): Fact {
  const evidence = given ? [given] : [];
  refuseCredentials(context, text, ...evidence);
  return newFact({ id: factId(uniqueId()), text, evidence, ...origin }, context.now);
}

function find({ facts, tombstones }: Memory, id: string): Fact {
  const fact = facts.find((known) => known.id === id);
  if (fact) return fact;
  throw new UsageError(
    tombstones.some((gone) => gone.id === id)
      ? `${id} has been forgotten.`
      : 'Nothing in memory has that id. See `daybell memory list --all`.',
  );
}

/** The fact moves to the end, where the latest facts are. */
function withConfirmed(stored: Memory, fact: Fact, now: number, change: Partial<Fact> = {}): Memory {
  const confirmed: Fact = {
    ...fact,
    ...change,
    status: 'confirmed',
    updated_at: iso(now),
    confirmed_at: iso(now),
    lapses_at: null,
    revision: fact.revision + 1,
  };
  return { ...stored, facts: [...stored.facts.filter((other) => other !== fact), confirmed] };
}

function factJson({ revision: _, ...fact }: Fact, now: number) {
  return { ...fact, status: standingOf(fact, now) };
}

function answer(fact: Fact, now: number, done: string, remains?: string[]): Answer {
  return {
    json: { ...factJson(fact, now), remains },
    text: () => [`${done} ${fact.id}: ${fact.text}`, ...(remains ?? [])].join('\n'),
  };
}

const listMemory = command({
  usage: 'memory list',
  isDefault: true,
  summary: 'list facts and proposals, with their sources, evidence and times',
  example: 'memory list --all',
  whenConfigIsBroken: 'warn',
  input: z.object({ all: flag('lapsed proposals and forgotten ids too') }),
  tool: { name: 'list_memory', chat: { summary: 'what Daybell remembers' } },
  async run({ state, now, zone }: Commanding, { all }) {
    const when = (instant: string) => formatMoment(Date.parse(instant), zone, 'd LLL yyyy');
    const stored = await state.read(memory);
    const facts = stored.facts
      .map((fact) => factJson(fact, now))
      .filter(({ status }) => all || status !== 'lapsed');
    const tombstones = all ? stored.tombstones : [];

    const describe = (fact: (typeof facts)[number]) => {
      const lapses = fact.status === 'proposed' && fact.lapses_at ? `; lapses ${when(fact.lapses_at)}` : '';
      return [
        `${fact.id}  ${fact.text}`,
        `${fact.status}, from ${fact.source}, ${when(fact.updated_at)}${lapses}`,
        ...fact.evidence.map((item) => `evidence: ${item}`),
      ].join('\n  ');
    };
    return {
      json: [...facts, ...tombstones.map((gone) => ({ ...gone, status: 'forgotten' }))],
      text: () =>
        [
          ...facts.map(describe),
          ...tombstones.map((gone) => `${gone.id}  (forgotten ${when(gone.forgotten_at)})`),
          ...(facts.some(({ status }) => status === 'proposed') ? ['', HOW_TO_ANSWER] : []),
        ].join('\n') || 'Nothing is remembered. Add a fact with `daybell memory add`.',
    };
  },
});

const addMemory = command({
  usage: 'memory add <text...>',
  summary: 'state a fact, which is confirmed at once',
  example: 'memory add "I prefer a window seat"',
  changes: 'adds',
  input: statement,
  tool: {
    name: 'add_memory',
    isChatOnly: true,
    reach: 'owner',
    omits: ['evidence'],
    quotes: 'list_memory',
    chat: { summary: 'state a fact' },
  },
  async run(context: Commanding, input) {
    const { now } = context;
    const fresh = statedFact(context, input, { status: 'confirmed', source: 'owner' });
    const { after } = await context.state.update(memory, (stored) => {
      const known = factSaying(stored, fresh.text);
      const evidence = [...new Set([...(known?.evidence ?? []), ...fresh.evidence])];
      if (known) return withConfirmed(stored, known, now, { evidence });
      if (stored.facts.length >= MOST_FACTS)
        throw new UsageError(`Memory holds ${MOST_FACTS} facts at most. Forget some first.`);
      return { ...stored, facts: [...stored.facts, fresh] };
    });
    return answer(after.facts.at(-1) as Fact, now, 'Remembered');
  },
});

/** An agent gets the same answer whether or not the text was known, so it learns nothing of memory. */
const proposeMemory = command({
  usage: 'memory propose <text...>',
  summary: 'propose a fact to remember; it lapses in 14 days unless the owner confirms it',
  changes: 'adds',
  isToolOnly: true,
  input: statement,
  tool: { name: 'propose_memory', isPublic: true, chat: [] },
  async run(context: Commanding, input, { id: by = '' }) {
    refuseCredentials(context, by);
    const fresh = statedFact(context, input, { status: 'proposed', source: by ? `agent:${by}` : 'agent' });
    const { text } = input;
    await context.state.update(memory, (stored) => {
      const grown = withUnconfirmed(stored, fresh, context.now);
      if (!grown)
        throw new UsageError(
          `There is no room: ${MOST_WAITING} proposals from one source may wait at once. The owner has to answer some first.`,
        );
      return factSaying(stored, text) ? stored : grown;
    });
    return {
      json: { status: 'proposed', text },
      text: () => 'Proposed, unless it was known. It lapses in 14 days if the owner does not confirm it.',
    };
  },
});

const confirmMemory = command({
  usage: 'memory confirm <id>',
  summary: 'keep a proposal or an observation as a fact',
  example: 'memory confirm 3fa91c07',
  changes: 'adds',
  whenConfigIsBroken: 'warn',
  input: z.object({ id }),
  tool: {
    name: 'confirm_memory',
    isChatOnly: true,
    reach: 'owner',
    quotes: 'list_memory',
    chat: { summary: 'keep a proposal' },
  },
  async run(context: Commanding, { id }) {
    const { now } = context;
    const { after } = await context.state.update(memory, (stored) => {
      const fact = find(stored, id);
      if (standingOf(fact, now) === 'lapsed')
        throw new UsageError(
          `The proposal ${id} has lapsed. If it is true, state it with \`daybell memory add\`.`,
        );
      refuseCredentials(context, fact.text, ...fact.evidence);
      return fact.status === 'confirmed' ? stored : withConfirmed(stored, fact, now);
    });
    return answer(find(after, id), now, 'Confirmed');
  },
});

const correctMemory = command({
  usage: 'memory correct <id> <text...>',
  summary: 'replace a fact’s text, keeping no copy of the old',
  example: 'memory correct 3fa91c07 "I prefer an aisle seat"',
  changes: 'removes',
  input: z.object({ id, text: line }),
  tool: { name: 'correct_memory', isChatOnly: true, reach: 'owner', chat: { summary: 'replace a fact' } },
  async run(context: Commanding, { id, text }) {
    refuseCredentials(context, text);
    const { now } = context;
    const { before, after } = await context.state.update(memory, (stored) => {
      const [fact, twin] = [find(stored, id), factSaying(stored, text)];
      if (twin && twin !== fact) throw new UsageError(`${twin.id} says that already. Forget ${id} instead.`);
      // The evidence was for the old text, and may quote it.
      return withConfirmed(stored, fact, now, { text, source: 'owner', evidence: [] });
    });
    const remains = await clearTraces(context, find(before, id));
    return answer(find(after, id), now, 'Corrected', ['The old text is gone from the store.', ...remains]);
  },
});

/** Running it again is safe, and finishes a run that was cut short. */
const forgetMemory = command({
  usage: 'memory forget <id>',
  summary: 'remove a fact for good, and see what remains elsewhere',
  example: 'memory forget 3fa91c07',
  changes: 'removes',
  whenConfigIsBroken: 'warn',
  input: z.object({ id }),
  tool: { name: 'forget_memory', isChatOnly: true, reach: 'owner', chat: { summary: 'forget it' } },
  async run(context: Commanding, { id }) {
    const tombstone = { id, forgotten_at: iso(context.now) };
    const { before } = await context.state.update(memory, (stored) => {
      if (stored.tombstones.some((gone) => gone.id === id)) return stored;
      const fact = find(stored, id);
      const facts = stored.facts.filter((other) => other !== fact);
      return { ...stored, facts, tombstones: [...stored.tombstones, tombstone] };
    });
    const forgotten = before.facts.find((fact) => fact.id === id);
    const remains = await clearTraces(context, forgotten);
    return {
      json: { id, status: 'forgotten', remains },
      text: () =>
        [
          `Forgot ${id}. It is gone from the store and its last good copy, and no later prompt will hold it.`,
          ...remains,
        ].join('\n'),
    };
  },
});

export const summary = 'list, add, confirm, correct and forget what Daybell remembers';
export default [listMemory, addMemory, proposeMemory, confirmMemory, correctMemory, forgetMemory];
