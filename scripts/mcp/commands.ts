import * as z from 'zod/mini';
import { described } from '../../skills/_kit/inputs.ts';
import { program } from '../commands/program.ts';

export default [
  program({
    usage: 'mcp',
    summary: 'serve the tools that a conversation’s tier allows to an agent, over MCP on stdio',
    example: 'mcp --session mcp-claude',
    input: z.object({ session: described(z.string(), 'the conversation’s id, which picks its tier', 'id') }),
    writesHome: true,
    main: async (invocation, { session }) => (await import('./serve.ts')).serveMcp(invocation, session),
  }),
];
