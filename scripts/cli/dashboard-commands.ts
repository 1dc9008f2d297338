import type { CommandSpec } from './command-spec.ts';

export const DASHBOARD_COMMANDS: CommandSpec[] = [
  {
    usage: 'dashboard',
    summary: 'serve a page that shows whether it is working, and what happens next',
    example: 'dashboard --port 8411',
    options: [['--port <number>', 'the port on 127.0.0.1; 0 for any (default: 8411 if it is free)']],
    writesHome: true,
    play: async (invocation, options) =>
      (await import('../dashboard/serve.ts')).serveDashboard(invocation, options),
  },
];
