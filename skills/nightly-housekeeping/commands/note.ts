import * as z from 'zod/mini';
import { UsageError } from '../../../rules/errors.ts';
import { localTime } from '../../../rules/local-time.ts';
import { command } from '../../_kit/command.ts';
import { SUMMARY_LABEL, withEntry } from '../log.ts';
import type { Commanding } from '../manifest.ts';
import { dailyName, editMemory } from '../memory-folder.ts';

const LONGEST_NOTE = 100_000;

export default [
  command({
    usage: 'note <text...>',
    summary: 'add a line to today’s log',
    example: 'note "Window seat on long flights #permanent"',
    changes: 'adds',
    whenConfigIsBroken: 'warn',
    input: z.object({ text: z.string().check(z.trim(), z.minLength(1, 'A note cannot be empty.')) }),
    tool: { name: 'add_note', isChatOnly: true, isPublic: true },
    async run({ home, now, zone, today }: Commanding, { text }) {
      if (text.length > LONGEST_NOTE)
        throw new UsageError(`A note can have ${LONGEST_NOTE} characters at most. Split it.`);
      if (text.toLowerCase().includes(`[${SUMMARY_LABEL}]`))
        throw new UsageError(`[${SUMMARY_LABEL}] marks the nightly summary. Leave it out of a note.`);
      const name = dailyName(today);
      await editMemory(home, false, (memory) =>
        memory.write(name, withEntry(memory.text(name), today, localTime(now, zone), text.toWellFormed())),
      );
      return { json: { file: `memory/${name}`, text }, text: () => `Noted in memory/${name}.` };
    },
  }),
];
