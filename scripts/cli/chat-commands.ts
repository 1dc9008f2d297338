import type { CommandSpec } from './command-spec.ts';

export const CHAT_COMMANDS: CommandSpec[] = [
  {
    usage: 'chat',
    summary: 'answer Telegram commands until stopped; `daybell start` does this too',
    example: 'chat',
    options: [['--call', 'used by Daybell itself, to run one command in a process of its own']],
    writesHome: true,
    play: async (invocation, options) =>
      'call' in options
        ? (await import('../chat/call-process.ts')).callForParent(invocation)
        : (await import('../chat/main.ts')).runChat(invocation),
  },
];
