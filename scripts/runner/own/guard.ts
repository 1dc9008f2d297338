// Stands between the owner's code and its context, so that a mistake stays inside the skill.

import * as z from 'zod/mini';
import { orUndefined } from '../../../rules/errors.ts';
import type { Manifest } from '../../../skills/_kit/manifest.ts';
import type { Context, SkillResult } from '../../../skills/_kit/skill.ts';
import { EVENT_KINDS } from '../../../state/activity.ts';
import { addPending, briefPending } from '../../../state/files/brief-pending.ts';
import { placedFile } from '../../../state/files/own-skills.ts';
import { MIB } from '../../../state/read-file.ts';
import type { StateFile, ValueOf } from '../../../state/state-file.ts';
import { FinalFailure } from '../job.ts';
import { cleanerFor } from './plain-text.ts';
import { exactly, firstIssue, flag, listUpTo, textUpTo, wholeFrom } from './schemas.ts';

const MOST_MESSAGES = 10;
const LONGEST_MESSAGE = 16_000;
const MOST_WAITING_ITEMS = 50;
const MOST_EVENTS = 100;

const message = exactly({
  key: textUpTo(200),
  text: textUpTo(LONGEST_MESSAGE),
  urgency: z._default(z.enum(['alert', 'timely'], 'Use "alert" or "timely".'), 'alert'),
  expiresAt: z.optional(wholeFrom(0, Date.UTC(9999, 0), ' of milliseconds')),
  exceptChannel: z.optional(textUpTo(40)),
  supersedes: z.optional(listUpTo(100, textUpTo(200), 'Give a list of keys.')),
  topic: z.optional(textUpTo(200)),
  subject: z.optional(textUpTo(200)),
});

const item = exactly({ id: textUpTo(300), section: textUpTo(60), text: textUpTo(1000) });

const event = exactly({
  kind: z.enum(EVENT_KINDS, `Use one of: ${EVENT_KINDS.join(', ')}.`),
  subject: z.optional(textUpTo(200)),
  detail: textUpTo(1000),
  evidence: z.optional(listUpTo(20, textUpTo(1000))),
});

const finished = exactly({
  summary: textUpTo(LONGEST_MESSAGE),
  data: z._default(
    z.custom<object>((data) => typeof data === 'object' && data, 'Give an object.'),
    {},
  ),
  wakeAgent: flag,
  needsAttention: flag,
  warnings: z.optional(listUpTo(20, textUpTo(1000))),
});
const waiting = exactly({ waitingFor: textUpTo(200) });

/** `abort` ends the run, even if the skill catches what is thrown. */
export function guard(manifest: Manifest, context: Context, abort: (error: Error) => never) {
  const { name, owns = [], writes: rights = [] } = manifest;
  const clean = cleanerFor(context);
  // The same code would do the same again, and repeat what it did before.
  const refuse = (text: string) => abort(new FinalFailure(text));
  const checked = <Value>(what: string, schema: z.ZodMiniType<Value>, given: unknown): Value => {
    const { data, error } = schema.safeParse(given);
    return error ? refuse(firstIssue(what, error).text) : data;
  };
  const counter = (most: number, what: string) => {
    let calls = 0;
    return () =>
      ++calls <= most || refuse(`A run may ${what} at most ${most} times. Gather them into fewer.`);
  };
  const countMessage = counter(MOST_MESSAGES, 'send');
  const countEvent = counter(MOST_EVENTS, 'record');

  // Files are matched by identity, since the contract goes by name and the owner may choose any name.
  const located = (file: StateFile): StateFile => {
    if (owns.includes(file)) return placedFile(name, file);
    return file === briefPending ? file : refuse('That file is not in the manifest. List it under "owns".');
  };

  type Pending = ValueOf<typeof briefPending>;
  const withCheckedItems = (change: (pending: Pending) => Pending) => (before: Pending) => {
    const earlier = before.items.length;
    const after = change(before);
    const isOwn = ({ id }: { id: string }) => id.startsWith(`${name}:`);
    const added = after.items.slice(earlier).map((given) => checked('item', item, given));
    if (!added.every(isOwn)) refuse(`An item's id must start with "${name}:". Make it with itemId().`);
    if (after.items.filter(isOwn).length > MOST_WAITING_ITEMS)
      refuse(`At most ${MOST_WAITING_ITEMS} items of one skill may wait for the brief. Queue fewer.`);
    const cleaned = added.map((one) => ({ ...one, section: clean(one.section), text: clean(one.text) }));
    return { ...after, items: [...after.items.slice(0, earlier), ...cleaned] };
  };

  const checkedChange = (file: StateFile, change: (value: Pending) => Pending) => {
    const whole = (before: Pending) => {
      const after = change(before);
      return after && !(after instanceof Promise)
        ? after
        : refuse('The function given to state.update() must return the new value, and must not be async.');
    };
    if (file !== briefPending) return whole;
    return rights.includes(addPending)
      ? withCheckedItems(whole)
      : refuse('To queue for the brief, put `writes: [addPending]` in the manifest.');
  };

  // A write that the skill forgot to await must not be lost when its process ends.
  const writes: Promise<unknown>[] = [];
  const tracked = <Result>(write: Promise<Result>) => {
    writes.push(write.catch(() => {}));
    // The skill gets a separate promise, so that a failure which it does not handle fails the run.
    return write.then((result) => result);
  };

  const { state, send, record } = context;
  const guarded = {
    ...context,
    state: {
      read: (file: StateFile) => state.read(located(file)),
      verify: (file: StateFile) => state.verify(located(file)),
      update: (file: StateFile, change: (value: Pending) => Pending) =>
        tracked(state.update(located(file) as typeof briefPending, checkedChange(file, change))),
    },
    send(given: unknown) {
      countMessage();
      const outgoing = checked('message', message, given);
      return tracked(send({ ...outgoing, text: clean(outgoing.text) }));
    },
    record(given: unknown) {
      countEvent();
      record(checked('event', event, given));
    },
  };

  const resultOf = (given: unknown = {}): SkillResult => {
    if (typeof given !== 'object' || !given)
      refuse('run() must return nothing, or { summary: "what happened", data: {} }.');
    const fields = Object(given);
    const result =
      'waitingFor' in fields
        ? checked('result', waiting, fields)
        : checked('result', finished, { ...fields, summary: fields.summary || 'Done.' });
    const json = orUndefined(() => JSON.stringify(result));
    const plain: SkillResult = JSON.parse(
      json ?? refuse('result.data: Only what JSON can hold may be returned.'),
    );
    if ('waitingFor' in plain) return { waitingFor: clean(plain.waitingFor) };
    if (JSON.stringify(plain.data ?? {}).length > MIB) refuse('result.data: Return at most 1 MiB.');
    return { ...plain, summary: clean(plain.summary), warnings: plain.warnings?.map(clean) };
  };
  return { guarded, resultOf, settled: () => Promise.all(writes) };
}
