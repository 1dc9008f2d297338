// The gate's tools and outcomes, in MCP's shapes.

import type { CallToolResult, Tool as ListedTool } from '@modelcontextprotocol/server';
import type { Outcome } from '../gate/gate.ts';
import type { Offered } from '../gate/tools.ts';

export function listed({ name, description, changes, inputSchema }: Offered): ListedTool {
  return {
    name,
    description,
    inputSchema: inputSchema() as ListedTool['inputSchema'],
    annotations: { readOnlyHint: !changes, destructiveHint: changes === 'removes' },
  };
}

/** Structured content has to be an object. Some hosts show only it, so it carries the warnings too. */
function structured(result: Outcome): Record<string, unknown> {
  if (result.outcome === 'refused') return { error: result.code, message: result.text };
  if (result.outcome === 'failed')
    return { error: result.isUsage ? 'bad_request' : 'failed', message: result.text };
  const { json } = result;
  const warnings = [...new Set([...result.warnings, ...result.failures])];
  return {
    ...(Array.isArray(json) ? { items: json } : (json as object)),
    ...(warnings.length > 0 && { warnings }),
  };
}

export function resultOf(result: Outcome): CallToolResult {
  return {
    content: [{ type: 'text', text: result.text }],
    structuredContent: structured(result),
    isError: result.outcome !== 'done',
  };
}
