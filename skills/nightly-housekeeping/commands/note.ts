import * as z from 'zod/mini';
import { command } from '../../_kit/command.ts';
import type { Commanding } from '../manifest.ts';
import { addNote } from '../note.ts';

export const note = command({
  usage: 'note <text...>',
  summary: 'add a line to today’s log',
  example: 'note "Window seat on long flights #permanent"',
  changes: 'adds',
  whenConfigIsBroken: 'warn',
  input: z.object({ text: z.string().check(z.trim(), z.minLength(1, 'A note cannot be empty.')) }),
  tool: { name: 'add_note', isChatOnly: true, isPublic: true },
  async run(context: Commanding, { text }) {
    const { now } = context;
    const file = `memory/${await addNote(context.home, text, now, context.zone)}`;
    return { json: { file, text }, text: () => `Noted in ${file}.` };
  },
});

export default [note];
