import { program } from '../commands/program.ts';
import { initFlags } from './answers.ts';

export default [
  program({
    usage: 'init',
    summary: 'set up a calendar and your phone, by questions or by flags',
    example: 'init --zone Europe/Berlin --calendar-secret DAYBELL_CALENDAR_URL --telegram',
    input: initFlags,
    writesHome: true,
    main: async (invocation, flags) => (await import('./init.ts')).init(invocation, flags),
  }),
];
