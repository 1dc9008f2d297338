import * as z from 'zod/mini';
import { formatDate } from '../../rules/local-time.ts';
import { command } from '../_kit/command.ts';
import { findOne } from '../_kit/find.ts';
import { flag } from '../_kit/inputs.ts';
import { callsOn, closingText, type DatedCall, HOW_TO_CONFIGURE, isLive, remarksOn } from './calls.ts';
import type { Commanding } from './manifest.ts';
import { type CfpState, cfpState, type Decision } from './state.ts';

const MOST_DECISIONS = 5000;

function describe(call: DatedCall, today: string): string {
  const names = [call.name, ...call.other_names].join(' / ');
  const heading = `${call.id}  ${remarksOn(call, today)}`;
  const event = `${names} (${call.place}), ${formatDate(call.starts, 'd LLL yyyy')}`;
  return [heading, event, call.url].filter(Boolean).join('\n  ');
}

const list = command({
  usage: 'cfp list',
  isDefault: true,
  summary: 'list open and approved calls for papers, soonest deadline first',
  example: 'cfp list --all',
  whenConfigIsBroken: 'warn',
  input: z.object({ all: flag('closed, dismissed, sent and unconfirmed ones too') }),
  async run(context: Commanding, { all }) {
    const { today } = context;
    const calls = callsOn(await context.state.read(cfpState), today).filter((call) => all || isLive(call));
    const none = context.options
      ? 'No open calls are known. `daybell run check-cfps` looks for some now.'
      : HOW_TO_CONFIGURE;
    return { json: calls, text: () => calls.map((call) => describe(call, today)).join('\n') || none };
  },
});

function withDecision(stored: CfpState, ids: string[], decision: Decision, today: string): CfpState {
  const known = callsOn(stored, today).map(({ id }) => id);
  for (const id of ids)
    findOne(id, known, { what: 'call', remedy: 'See `daybell cfp --all`.', idOf: String });
  const decisions = { ...stored.decisions, ...Object.fromEntries(ids.map((id) => [id, decision])) };
  const oldest = known.filter((id) => decisions[id]).slice(0, -MOST_DECISIONS);
  for (const id of oldest) delete decisions[id];
  return { ...stored, decisions };
}

// An id may be pasted from the brief with its brackets.
const typedId = z.string().check(z.overwrite((id) => id.toLowerCase().replace(/[[\]]/g, '').trim()));

function decisionCommand(verb: string, summary: string, decision: Decision, done: string) {
  return command({
    usage: `cfp ${verb} <ids...>`,
    summary,
    example: `cfp ${verb} javaland-2027`,
    input: z.object({ ids: z.array(typedId) }),
    changes: 'removes',
    whenConfigIsBroken: 'warn',
    async run(context: Commanding, { ids }) {
      const { today } = context;
      const { after } = await context.state.update(cfpState, (stored) =>
        withDecision(stored, ids, decision, today),
      );
      const calls = callsOn(after, today).filter(({ id }) => ids.includes(id));
      return {
        json: calls,
        text: () => calls.map((call) => `${done}: ${call.name} (${closingText(call, today)}).`).join('\n'),
      };
    },
  });
}

export const summary = 'list and decide on calls for papers';
export default [
  list,
  decisionCommand(
    'approve',
    'mean to submit; the brief reminds you even if the feeds drop the call',
    'approved',
    'Approved',
  ),
  decisionCommand('dismiss', 'hear no more of a call', 'dismissed', 'Dismissed'),
  decisionCommand('sent', 'record that you have submitted', 'sent', 'Marked as sent'),
];
