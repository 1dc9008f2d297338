import * as z from 'zod/mini';
import { flag, option } from '../../skills/_kit/inputs.ts';
import { program } from '../commands/program.ts';

export default [
  program({
    usage: 'restore',
    summary: 'bring the home back from a backup, keeping what that replaces',
    example: 'restore --at 2027-01-04',
    input: z.object({
      at: option('date', 'the last backup on or before this (default: the latest)'),
      from: option('remote', 'a git remote, in place of the home’s own repository'),
      yes: flag('do not ask first'),
    }),
    writesHome: true,
    main: async (invocation, input) => (await import('./restore.ts')).restore(invocation, input),
  }),
];
