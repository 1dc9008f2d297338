// Chat's commands as they are typed, each derived from the command that its tool runs.

import { fixedWords } from '../../rules/wording.ts';
import type { ChatForm } from '../../skills/_kit/command.ts';
import type { InputField } from '../../skills/_kit/inputs.ts';
import type { Offered } from '../gate/tools.ts';

export interface Form extends ChatForm {
  usage: string;
  summary: string;
  tool: string;
  group?: string;
  /** The same command's words on the command line. They work in chat too, and hints are translated by them. */
  cli?: string;
  /** Each may also be given as on the command line. */
  options: InputField[];
}

export function formsOf(tools: readonly Offered[]): Form[] {
  return tools.flatMap(({ name, usage, summary, isDefault, group, chat, fields }) =>
    chat.map((form, index) => ({
      usage: `/${(isDefault ? usage.replace(/ \w+/, '') : usage).replaceAll('...', '')}`,
      summary,
      ...form,
      tool: name,
      group,
      cli: index === 0 ? fixedWords(usage) : undefined,
      options: fields.filter((field) => field.help && !usage.includes(`<${field.name}`)),
    })),
  );
}

/** "/task" */
export const commandOf = ({ usage }: Form) => usage.split(' ', 1).join();
