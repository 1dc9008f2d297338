import * as z from 'zod/mini';
import { option } from '../../skills/_kit/inputs.ts';
import { wholeNumber } from '../../state/config/fields.ts';
import { program } from '../commands/program.ts';

export default [
  program({
    usage: 'dashboard',
    summary: 'serve a page that shows whether it is working, and what happens next',
    example: 'dashboard --port 8411',
    input: z.object({
      port: option(
        'number',
        'the port on 127.0.0.1; 0 for any (default: 8411 if it is free)',
        wholeNumber(0, 65535),
      ),
    }),
    writesHome: true,
    main: async (invocation, { port }) => (await import('./serve.ts')).serveDashboard(invocation, port),
  }),
];
