// Checks what an owner's skill exports, and reduces it to what the runner needs to know.

import { readFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { MINUTE, SECOND } from '../../../rules/time.ts';
import { parseTime } from '../../../rules/typed-dates.ts';
import * as api from '../../../skills/_kit/api.ts';
import type { Command } from '../../../skills/_kit/command.ts';
import { inputFields } from '../../../skills/_kit/inputs.ts';
import type { Manifest } from '../../../skills/_kit/manifest.ts';
import { LONGEST_TIME_LIMIT, scheduleFields } from '../../../state/config/commands.ts';
import { typed } from '../../../state/config/fields.ts';
import type { LearnedManifest } from '../../../state/files/own-skills.ts';
import type { StateFile } from '../../../state/state-file.ts';
import { commandsShape } from './check-commands.ts';
import { exactly, firstIssue, flag, wholeFrom } from './schemas.ts';

const schedule = exactly({
  ...scheduleFields(),
  owedUntil: z.optional(typed(parseTime)),
  everyMinutes: z.optional(wholeFrom(1, 1440)),
}).check(
  z.refine(
    ({ at, cron, everyMinutes }) => [at, cron, everyMinutes].filter(Boolean).length === 1,
    'Give one of at, cron or everyMinutes.',
  ),
  z.refine(({ at, owedUntil }) => at || !owedUntil, 'owedUntil goes only with at.'),
  z.refine(({ everyMinutes, zone }) => !everyMinutes || !zone, 'An interval has no zone. Remove it.'),
);

const FILE_NAME = 'Name it like state.json, in small letters and with no folder.';
const file = exactly({
  name: z.string(FILE_NAME).check(z.regex(/^[a-z0-9][a-z0-9_-]{0,60}\.json$/, FILE_NAME)),
  holds: z.string('Say in a few words what the file holds.'),
  version: wholeFrom(1, 1000),
  undo: z.optional(z.literal('never', 'Use "never", or leave it out.')),
  schema: z.custom<z.ZodMiniType>(
    (given) => typeof Object(given).safeParse === 'function',
    'Give a z.object().',
  ),
  empty: z.record(z.string(), z.unknown(), 'Give the object that the file starts as.'),
}).check(
  z.refine(
    ({ schema, empty }) => schema.safeParse(JSON.parse(JSON.stringify(empty))).success,
    '"empty", kept as JSON, does not fit "schema".',
  ),
);

const NOT_SHARED = 'Only what Daybell exports can be listed here. List a file of your own under "owns".';
const listOf = <Item extends z.ZodMiniType>(item: Item) =>
  z._default(z.array(item, 'Give a list, in [ ].'), []);
const oneOf = (offered: readonly unknown[]) => z.custom((given) => offered.includes(given), NOT_SHARED);

function manifestOf(folder: string) {
  const rights = Object.values(api).filter((value) => typeof value === 'object' && 'allows' in value);
  return exactly({
    name: z.literal(folder, `It must be "${folder}", like its folder.`),
    schedule: z.optional(schedule),
    timeLimit: z._default(wholeFrom(SECOND, LONGEST_TIME_LIMIT, ' of milliseconds'), MINUTE),
    reportsInBrief: flag,
    reads: listOf(oneOf([api.addPending.file])),
    writes: listOf(oneOf(rights)),
    owns: listOf(file).check(
      z.refine(
        (files) => new Set(files.map(({ name }) => name)).size === files.length,
        'Two files have one name.',
      ),
    ),
  });
}

export class ManifestError extends Error {}

/** The line on which the most particular of these keys is set, going by the text. */
function lineOf(path: string, keys: readonly PropertyKey[]): string {
  const text = readFileSync(path, 'utf8');
  const start = Math.max(0, text.indexOf('defineSkill('));
  const [offset] = keys
    .toReversed()
    .filter((key) => typeof key === 'string' && /^\w+$/.test(key))
    .map((key) => text.slice(start).search(new RegExp(`\\b${String(key)}\\s*:`)))
    .filter((found) => found >= 0);
  return offset === undefined ? '' : `, line ${text.slice(0, start + offset).split('\n').length}`;
}

export function checkExports(name: string, path: string, exported: Record<string, unknown>) {
  const { manifest, run, commands } = exported;
  if (!manifest || typeof run !== 'function') {
    throw new ManifestError(
      `${path}: it needs both \`export const manifest = defineSkill({ … })\` and \`export async function run(context)\`.`,
    );
  }
  const { data, error } = manifestOf(name).safeParse(manifest);
  if (!data) {
    const { keys, text } = firstIssue('manifest', error);
    // A file is defined elsewhere, so its keys would be looked for in the wrong place.
    throw new ManifestError(`${path}${lineOf(path, keys[0] === 'owns' ? ['owns'] : keys)}: ${text}`);
  }
  const owns: readonly StateFile[] = (manifest as Manifest).owns ?? [];
  if (owns.includes(api.addPending.file))
    throw new ManifestError(`${path}${lineOf(path, ['owns'])}: a skill cannot own one of Daybell's files.`);

  // A skill may export `commands` for its own purposes.
  const areOurs = [commands].flat().some((given) => 'usage' in Object(given));
  const declared = commandsShape(name).safeParse(areOurs ? commands : undefined);
  if (!declared.success) throw new ManifestError(`${path}: ${firstIssue('commands', declared.error).text}`);

  const learned: LearnedManifest = {
    ownCommands: declared.data.map(({ input, run: _, ...rest }) => ({ ...rest, fields: inputFields(input) })),
    schedule: data.schedule as LearnedManifest['schedule'],
    timeLimit: data.timeLimit,
    reportsInBrief: data.reportsInBrief,
    feedsBrief: data.writes.includes(api.addPending),
    files: data.owns.map(({ schema: _, ...described }) => described),
  };
  return {
    learned,
    commands: declared.data as Command<unknown>[],
    manifest: { ...data, owns } as Manifest,
    run: run as (context: unknown) => unknown,
  };
}
