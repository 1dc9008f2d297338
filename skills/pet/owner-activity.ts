// When the owner was active. Only times are read, never what was said.
import {
  decode,
  LINE_BREAK,
  MIB,
  messageOf,
  parseMoment,
  readActivity,
  readBytes,
  resolveSource,
  SECOND,
} from '../_kit/api.ts';
import type { Activity } from './adaptation.ts';
import type { Adaptation } from './state.ts';
import type { PetContext } from './stored-pet.ts';

const LARGEST_FILE = 32 * MIB;
const CELLS_TRIED = 4;
const MOST_WARNINGS = 5;
const EPOCH = /^1\d{9}(\d{3}|\.\d+)?$/;
const ENDS_WITH_TIME = /\d:\d\d[\d:.]{0,13} ?(?:Z|UTC|[+-][\d:]{2,5}|[ap]m)?$/i;
// A line of a long message may start with a number, but seldom with a date.
const ATTEMPT_AT_DATE =
  /^\p{Nd}{1,4}([-/.]\p{Nd}{1,2}[-/.]\p{Nd}{2}|[-/ ]\p{L}{3,9}\.?,?[-/ ]\p{Nd}{2})|^\p{L}{3,9}\.? \d\d?, \d{4}|^\p{L}{3}, \d\d? \p{L}{3} \d{4}/u;

/** The time that one of the first cells holds. Undefined for a title, a header or the rest of a message. */
export function timeInRow(row: string, zone: string): number | undefined {
  const separator = row.includes('\t') ? '\t' : /[;|]|,(?! ?\d{4}\b| ?\d\d?:)/;
  const cells = row.split(separator, CELLS_TRIED).map((typed) =>
    typed
      .slice(0, 80)
      .trim()
      .replace(/^["'[]|["'\]]$/g, ''),
  );
  // A chat's id can look like a time in seconds.
  const written = cells.find((cell) => ATTEMPT_AT_DATE.test(cell) && ENDS_WITH_TIME.test(cell));
  const cell = written ?? cells.find((one) => EPOCH.test(one) || ATTEMPT_AT_DATE.test(one));
  if (!cell) return undefined;
  if (!EPOCH.test(cell)) return parseMoment(cell, zone);
  return /^\d{13}$/.test(cell) ? Number(cell) : Number(cell) * SECOND;
}

function readMessages(path: string, zone: string): { instants: number[]; warnings: string[] } {
  const bytes = readBytes(path, LARGEST_FILE);
  if (!bytes)
    return { instants: [], warnings: [`${path} does not exist. Check pet.messages_file in config.yaml.`] };
  const instants: number[] = [];
  const warnings: string[] = [];
  const rows = decode(bytes).split(LINE_BREAK);
  for (const [index, row] of rows.entries()) {
    try {
      const instant = timeInRow(row, zone);
      if (instant !== undefined) instants.push(instant);
    } catch (error) {
      if (warnings.length < MOST_WARNINGS)
        warnings.push(`${path}, line ${index + 1} was not counted: ${messageOf(error)}`);
    }
  }
  if (instants.length + warnings.length === 0 && rows.filter((row) => row.trim()).length > 1)
    warnings.push(`No line of ${path} has a time. Start each with one, like 2027-01-04T09:30Z, and a tab.`);
  return { instants, warnings };
}

export function ownerActivity(
  { home, zone, options }: PetContext,
  { counted }: Adaptation,
): Activity & { warnings: string[] } {
  if (options?.messages_file)
    return { source: 'messages', ...readMessages(resolveSource(home, options.messages_file), zone) };
  const byHand = readActivity(home, { since: Date.parse(counted.log.floor) }).filter(
    ({ skill, events }) => skill !== 'pet' && events?.some(({ kind }) => kind === 'command'),
  );
  return { source: 'log', instants: byHand.map(({ started_at }) => Date.parse(started_at)), warnings: [] };
}
