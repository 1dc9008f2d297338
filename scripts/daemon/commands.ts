import { program } from '../commands/program.ts';

export default [
  program({
    usage: 'start',
    summary: 'run the daemon',
    writesHome: true,
    main: async (invocation) => (await import('./daemon.ts')).runDaemon(invocation),
  }),
];
