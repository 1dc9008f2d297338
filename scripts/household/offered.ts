// A tool as chat and MCP see it. It has no way to its operation, so only the gate can run one.
import * as z from 'zod/mini';
import type { Tool } from './tool.ts';

/** The JSON Schema of the operation's own input, cut down to the fields that a caller may give. */
async function inputSchemaOf({ load, fields = {} }: Tool) {
  const { properties = {}, required = [] } = z.toJSONSchema((await load()).input, { io: 'input' });
  const described = Object.entries(fields).map(([field, description]) => [
    field,
    { ...(properties[field] as object), description },
  ]);
  return {
    type: 'object' as const,
    properties: Object.fromEntries(described) as Record<string, object>,
    required: required.filter((field) => field in fields),
    additionalProperties: false,
  };
}

export function offered(tool: Tool) {
  const { name, description, writes } = tool;
  return { name, description, writes, inputSchema: () => inputSchemaOf(tool) };
}

export type Offered = ReturnType<typeof offered>;
