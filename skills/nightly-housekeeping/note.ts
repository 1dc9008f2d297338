import { UsageError } from '../../rules/errors.ts';
import { localDate, localTime } from '../../rules/local-time.ts';
import { SUMMARY_LABEL, withEntry } from './log.ts';
import { dailyName, editMemory } from './memory-folder.ts';

const LONGEST_NOTE = 100_000;

/** Adds an entry to today's log, and returns that log's name within the memory folder. */
export async function addNote(home: string, text: string, now: number, zone: string): Promise<string> {
  if (text.length > LONGEST_NOTE)
    throw new UsageError(`A note can have ${LONGEST_NOTE} characters at most. Split it.`);
  if (text.toLowerCase().includes(`[${SUMMARY_LABEL}]`))
    throw new UsageError(`[${SUMMARY_LABEL}] marks the nightly summary. Leave it out of a note.`);
  const date = localDate(now, zone);
  const name = dailyName(date);
  await editMemory(home, false, (memory) =>
    memory.write(name, withEntry(memory.text(name), date, localTime(now, zone), text.toWellFormed())),
  );
  return name;
}
