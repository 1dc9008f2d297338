// What chat says itself, and how an answer made for a terminal is put for a phone.

import { fixedWords } from '../../rules/wording.ts';
import type { Caller } from '../gate/gate.ts';
import { commandOf, type Form } from './forms.ts';
import { readCommand } from './parse.ts';

export const REMARKS = {
  talk: 'I understand only commands. /help lists them.',
  attachment: 'I cannot read pictures, files, voice or their captions, so nothing was saved.',
  edit: 'Editing a message changes nothing. Send a new one.',
  forward: 'I do not run forwarded commands.',
  place: 'A place, or a location passed on, does not say where you are. Nothing was changed.',
};

export const NO_SENDER = 'I cannot tell who sent that, so I did nothing. Send it under your own name.';
export const ANSWERED_ALREADY = 'That has been answered already.';

export const usageLine = ({ usage, summary }: Form) => `${usage} – ${summary}`;

export function helpText({ sender, room }: Caller, forms: readonly Form[], tools: readonly string[]): string {
  const byCommand = Map.groupBy(forms, commandOf);
  const manyForms = [...byCommand.values()].filter(({ length }) => length > 1);
  // A command with one form joins others of its group, as /remind does /reminders. The rest go together.
  const topicOf = (form: Form) =>
    manyForms.find((topic) => topic.includes(form)) ??
    manyForms.find((topic) => form.group && topic.some(({ group }) => group === form.group));
  const usable = forms.filter(({ tool }) => tools.includes(tool));
  const topics = [...Map.groupBy(usable, topicOf).values()].map((topic) => topic.map(usageLine).join('\n'));
  const nothing =
    'There is nothing that you can use here at the moment. The owner decides what your id may use, and at what hours.';
  return [
    ...(topics.length > 0 ? topics : [nothing]),
    ...(tools.includes('locate') ? ['Share your location, and the zone follows it for four hours.'] : []),
    `Your id is ${sender}.${room ? ` This group’s id is ${room}.` : ''}`,
  ].join('\n\n');
}

/** "`daybell task list`" becomes "/task". A command that chat does not have is left as it is. */
export function withChatCommands(forms: readonly Form[], text: string): string {
  return text.replace(/`daybell ([^`\n]+)`|(?<=: )daybell ([^`\n]+)$/gm, (hint, quoted, bare) => {
    const [found] = readCommand(forms, `/${quoted ?? bare}`);
    if (!found) return hint;
    const { form, rest, isComplete } = found;
    return isComplete ? `${fixedWords(form.usage)} ${rest}`.trim() : form.usage;
  });
}

/** Drops the "zone: " before a fault, since inputs are not typed by name in chat. */
export function withoutInputNames(fault: string, input: object): string {
  return fault.replace(/^(\w+): /gm, (label, name) => (Object.hasOwn(input, name) ? '' : label));
}

/** Padded columns wrap into a jumble on a narrow screen. */
export function withoutColumns(text: string): string {
  return text.replace(/(?<=\S) {2,}(?=\S)/g, ' · ');
}
