import * as z from 'zod/mini';
import { flag } from '../../skills/_kit/inputs.ts';
import { program } from '../commands/program.ts';

export default [
  program({
    usage: 'chat',
    summary: 'answer Telegram commands until stopped; `daybell start` does this too',
    input: z.object({ call: flag('used by Daybell itself, to run one command in a process of its own') }),
    writesHome: true,
    main: async (invocation, { call }) =>
      call
        ? (await import('./call-process.ts')).callForParent(invocation)
        : (await import('./main.ts')).runChat(invocation),
  }),
];
