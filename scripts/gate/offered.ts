// A tool as chat and MCP see it. It has no way to its command, so only the gate can run one.

import * as z from 'zod/mini';
import { capitalised, withFullStop } from '../../rules/wording.ts';
import type { HostedTool } from './tools.ts';
import { toolFields } from './tools.ts';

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
