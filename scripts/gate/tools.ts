// A command as a tool of chat and MCP.

import * as z from 'zod/mini';
import { capitalised, withFullStop } from '../../rules/wording.ts';
import type { Command, Tool } from '../../skills/_kit/command.ts';
import { type InputField, inputFields } from '../../skills/_kit/inputs.ts';
import type { Session } from '../runner/session.ts';

export type Surface = 'chat' | 'mcp';

export interface HostedTool extends Tool {
  command: Command<Session> & { group?: string };
}

/** The inputs that a caller may give. Any other is refused. */
export function toolFields({ command, omits = [] }: HostedTool): InputField[] {
  return inputFields(command.input).filter(({ name }) => !omits.includes(name));
}

/** The JSON Schema of the command's own input, cut down to the fields that a caller may give. */
function inputSchemaOf(tool: HostedTool) {
  const { properties = {} } = z.toJSONSchema(tool.command.input, { io: 'input' });
  const fields = toolFields(tool);
  return {
    type: 'object' as const,
    properties: Object.fromEntries<object>(
      fields.map(({ name }) => [name, { ...(properties[name] as object), title: undefined }]),
    ),
    required: fields.filter(({ isRequired }) => isRequired).map(({ name }) => name),
    additionalProperties: false,
  };
}

/** What a caller sees of a tool. It leaves out the command itself, so that only the gate can run one. */
export function offered(tool: HostedTool) {
  const { name, command, chat = {} } = tool;
  const { usage, summary, isDefault, group, changes } = command;
  return {
    name,
    description: tool.description ?? withFullStop(capitalised(summary)),
    changes,
    usage,
    summary,
    isDefault,
    group,
    chat: [chat].flat(),
    fields: toolFields(tool),
    inputSchema: () => inputSchemaOf(tool),
  };
}

export type Offered = ReturnType<typeof offered>;
