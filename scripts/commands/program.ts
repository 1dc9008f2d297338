// A command that prints as it goes, such as a server, in place of answering once.

import type * as z from 'zod/mini';
import type { Usage } from '../../skills/_kit/command.ts';
import { parseInput } from '../../skills/_kit/inputs.ts';
import type { Invocation } from './invocation.ts';

export interface Program extends Omit<Usage, 'input'> {
  input?: z.ZodMiniObject;
  writesHome: boolean;
  /** Resolves to the exit code. */
  main(invocation: Invocation, input: object): Promise<number>;
}

export function program<Input extends z.ZodMiniObject>(
  declared: Omit<Program, 'input' | 'main'> & {
    input?: Input;
    main(invocation: Invocation, input: z.output<Input>): Promise<number>;
  },
): Program {
  const { input } = declared;
  return {
    ...declared,
    main: (invocation, typed) =>
      declared.main(invocation, (input && parseInput(input, typed)) as z.output<Input>),
  };
}
