import type { CommandSpec } from './command-spec.ts';

export const HOUSEHOLD_COMMANDS: CommandSpec[] = [
  {
    usage: 'tiers show [days]',
    isDefault: true,
    summary: 'show who is in which tier, and who was refused what in the last seven days',
    example: 'tiers 30',
    mode: 'preview',
    load: async () => (await import('../operations/tiers.ts')).summariseTiers,
  },
  {
    usage: 'tiers set <id> <tier>',
    summary: 'put a conversation, or all that start with a prefix and *, in a tier',
    example: 'tiers set telegram-200002 guest',
    mode: 'write',
    load: async () => (await import('../operations/tiers.ts')).setTier,
  },
  {
    usage: 'tiers forget <id>',
    summary: 'remove a conversation’s entry',
    example: 'tiers forget telegram-200002',
    mode: 'write',
    load: async () => (await import('../operations/tiers.ts')).forgetTier,
  },
  {
    usage: 'mcp',
    summary: 'serve the tools that a conversation’s tier allows to an agent, over MCP on stdio',
    example: 'mcp --session mcp-claude',
    options: [['--session <id>', 'the conversation’s id, which picks its tier', 'required']],
    writesHome: true,
    play: async (invocation, options) => (await import('../mcp/serve.ts')).serveMcp(invocation, options),
  },
];
