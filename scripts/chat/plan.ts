// What a message calls for. Nothing here reaches a command: `call` goes through the gate.

import { formatSpan } from '../../rules/local-time.ts';
import { MINUTE } from '../../rules/time.ts';
import { suggestion } from '../../rules/wording.ts';
import type { Button } from '../../state/files/session-state.ts';
import type { Caller, Outcome } from '../gate/gate.ts';
import type { Done } from '../gate/perform.ts';
import { commandOf, type Form } from './forms.ts';
import type { ChatRequest } from './incoming.ts';
import { type Reading, readCommand } from './parse.ts';
import {
  helpText,
  REMARKS,
  usageLine,
  withChatCommands,
  withoutColumns,
  withoutInputNames,
} from './wording.ts';

// Past this, the reply says that the message was late.
const LATE_AFTER = 2 * MINUTE;

export interface ChatReply {
  text: string;
  buttons?: Button[];
}

/** With `asOf`, the tool takes that instant for now. */
export type Call = (tool: string, input: object, asOf?: number) => Promise<Outcome>;

/** A plan is a reply that needs no tool, a refusal of a tool, or work. `name` holds none of the sender's text. */
export type Plan =
  { say: string } | { lacks: string } | { name: string; run(call: Call): Promise<ChatReply> };

export interface Asker {
  caller: Caller;
  forms: readonly Form[];
  /** What the gate allows them here and now. */
  tools: readonly string[];
  sentAt: number;
  now: number;
}

const CONFIRMATION: Button[] = [
  { text: 'Confirm', callback_data: 'confirm' },
  { text: 'Cancel', callback_data: 'cancel' },
];

const forPhone = ({ forms }: Asker, text: string) => withChatCommands(forms, withoutColumns(text));

function present(form: Form, done: Done, asker: Asker): ChatReply {
  const text = form.reply?.(done as never, asker.now) ?? done.text;
  if (form.keepsLayout) return { text: withChatCommands(asker.forms, text) };
  const { confirm } = done.json as { confirm?: { command: string } };
  if (!form.asksFirst || !confirm) return { text: forPhone(asker, text) };
  // The button runs the message's last line, so what is confirmed is what was shown.
  const plan = text.replace(` To confirm, run: ${confirm.command}`, '');
  return {
    text: forPhone(asker, `${plan}\n\nConfirm sends this:\n\`${confirm.command}\``),
    buttons: CONFIRMATION,
  };
}

/** Tries each reading until one is carried out. */
async function runReadings(readings: Reading[], asker: Asker, call: Call): Promise<ChatReply> {
  const { sentAt, now } = asker;
  const isLate = now - sentAt > LATE_AFTER;
  const isReadAsSent = readings.some(({ form }) => form.isReadAsSent);
  const lateness = isLate
    ? `This reached me ${formatSpan(now - sentAt)} late. ${isReadAsSent ? 'Times count from when you sent it' : 'I acted on it only now'}.\n\n`
    : '';
  const faults = new Set<string>();
  for (const { form, input } of readings) {
    const outcome = await call(form.tool, { ...form.defaults, ...input }, isReadAsSent ? sentAt : undefined);
    if (outcome.outcome === 'done') {
      const { text, buttons } = present(form, outcome, asker);
      return { text: lateness + text, buttons };
    }
    faults.add(forPhone(asker, withoutInputNames(outcome.text, input)));
  }
  return {
    text: lateness + [...(readings.length > 1 ? ['Nothing was snoozed.'] : []), ...faults].join('\n'),
  };
}

function planCommand(typed: string, isAddressed: boolean, asker: Asker): Plan | undefined {
  const [name = '', topic = ''] = typed.toLowerCase().split(/\s+/, 2);
  const { caller, forms, tools } = asker;
  const usable = forms.filter(({ tool }) => tools.includes(tool));
  const usagesOf = (command: string) => usable.filter((form) => commandOf(form) === command).map(usageLine);
  if (name === '/help' || name === '/start')
    return { say: usagesOf(topic.replace(/^\/?/, '/')).join('\n') || helpText(caller, forms, tools) };
  const [first] = forms.filter((form) => commandOf(form) === name);
  if (!first) {
    // In a group it may be another bot's.
    const hint = suggestion(name, usable.map(commandOf));
    return isAddressed ? { say: `There is no command ${name}.${hint} /help lists yours.` } : undefined;
  }

  const readings = readCommand(forms, typed).filter(({ isComplete }) => isComplete);
  const allowed = readings.filter(({ form }) => usable.includes(form));
  if (allowed.length > 0) return { name, run: (call) => runReadings(allowed, asker, call) };
  const usages = usagesOf(name);
  return readings.length === 0 && usages.length > 0
    ? { say: ['Write it like this:', ...usages].join('\n') }
    : { lacks: (readings[0]?.form ?? first).tool };
}

function planPress(data: string, shown: string, asker: Asker): Plan | undefined {
  if (/^(approve|deny) \S+$/.test(data)) return planCommand(`/approvals ${data}`, true, asker);
  const lastLine = shown.slice(shown.lastIndexOf('\n') + 1);
  if (!readCommand(asker.forms, lastLine).some(({ form }) => form.asksFirst)) return undefined;
  const confirming = planCommand(lastLine, true, asker);
  return data === 'confirm' || !confirming || !('run' in confirming)
    ? confirming
    : { ...confirming, run: async () => ({ text: 'Nothing was added.' }) };
}

export function planFor(request: ChatRequest, asker: Asker): Plan | undefined {
  switch (request.kind) {
    case 'remark':
      return { say: REMARKS[request.about] };
    case 'command':
      return planCommand(`/${request.name} ${request.words}`.trim(), request.isAddressed, asker);
    case 'press':
      return planPress(request.data, request.shown, asker);
    case 'location': {
      if (!asker.tools.includes('locate')) return request.isLiveUpdate ? undefined : { lacks: 'locate' };
      const input = {
        position: `${request.latitude.toFixed(5)} ${request.longitude.toFixed(5)}`,
        at: asker.sentAt,
      };
      const run = async (call: Call) => ({ text: forPhone(asker, (await call('locate', input)).text) });
      return { name: 'location', run };
    }
  }
}
