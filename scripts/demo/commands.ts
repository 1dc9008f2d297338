import { program } from '../commands/program.ts';

export default [
  program({
    usage: 'demo',
    summary: 'play a few days, with a flight, on sample data in a temporary home',
    writesHome: false,
    main: async (invocation) => (await import('./play.ts')).playDemo(invocation),
  }),
];
