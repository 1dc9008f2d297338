import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod/mini';
import daybell from '../../package.json' with { type: 'json' };
import { UsageError } from '../../rules/errors.ts';
import { describeSchedule } from '../../rules/schedule.ts';
import { command } from '../../skills/_kit/command.ts';
import { described } from '../../skills/_kit/inputs.ts';
import { parseSkillName, scheduleFields } from '../../state/config/commands.ts';
import { typed } from '../../state/config/fields.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../state/home.ts';
import { folderOf, SKILL_FILE } from '../runner/own/folders.ts';
import { holderOf } from '../runner/own/roster.ts';
import type { Session } from '../runner/session.ts';

export const skillTemplate = (name: string, schedule: string) => `// @ts-check
import { addPending, defineFile, defineSkill, itemId, localDate, queueForBrief, z } from 'daybell';

const tally = defineFile({
  name: 'tally.json',
  holds: 'How many times this skill has run',
  version: 1,
  schema: z.object({ runs: z.number() }),
  empty: { runs: 0 },
});

export const manifest = defineSkill({
  name: '${name}',
  schedule: { ${schedule} },
  owns: [tally],
  writes: [addPending],
});

/** @param {import('daybell').Context<typeof manifest>} context */
export async function run({ state, send, runKey, now, zone }) {
  const runs = (await state.read(tally)).runs + 1;
  const text = \`Hello from \${manifest.name}. This is run \${runs}.\`;
  await send({ key: runKey, text, urgency: 'alert' });
  const id = itemId(manifest.name, localDate(now, zone), 'hello');
  await queueForBrief(state, [{ id, section: manifest.name, text }]);
  await state.update(tally, () => ({ runs }));
  return { summary: text, data: { runs } };
}
`;

const MARK =
  '// Tells an editor where Daybell’s types are. `daybell skill new` rewrites this file while this line is here.';

function pointEditorAtTypes(skillsFolder: string, program: string): void {
  const path = join(skillsFolder, 'jsconfig.json');
  if (existsSync(path) && !readFileSync(path, 'utf8').startsWith(MARK)) return;
  const installation = resolve(dirname(realpathSync(program)), '..');
  const compilerOptions = {
    target: 'esnext',
    module: 'preserve',
    skipLibCheck: true,
    paths: { daybell: [join(installation, daybell.exports['.'].types)] },
  };
  writeFileSync(path, `${MARK}\n${JSON.stringify({ compilerOptions }, null, 2)}\n`, { mode: PRIVATE_FILE });
}

const when = scheduleFields();

export const newSkill = command({
  usage: 'skill new <name>',
  summary: 'write a small working skill into your home, for you to change',
  example: 'skill new water-plants --cron "0 18 * * sun"',
  changes: 'adds',
  input: z.object({
    name: typed(parseSkillName),
    at: described(when.at, 'run it daily at this time (default: 07:30)', 'time'),
    cron: described(when.cron, 'run it by a five-field cron expression instead', 'expression'),
    zone: described(when.zone, 'current (the default), home, or a zone such as Europe/Berlin'),
  }),
  async run({ home, skills, program }: Session, { name, at, cron, zone }) {
    if (at && cron) throw new UsageError('Give --at or --cron, not both.');
    const holder = holderOf(name, skills);
    if (holder) throw new UsageError(`The name ${name} is taken by ${holder}. Choose another.`);

    const schedule = { ...(cron ? { cron } : { at: at ?? '07:30' }), ...(zone && { zone }) };
    const fields = Object.entries(schedule).map(([key, value]) => `${key}: '${value.replace(/\s+/g, ' ')}'`);
    const folder = folderOf(home, name);
    const file = join(folder, SKILL_FILE);
    mkdirSync(folder, PRIVATE_FOLDER);
    writeFileSync(file, skillTemplate(name, fields.join(', ')), { flag: 'wx', mode: PRIVATE_FILE });
    pointEditorAtTypes(dirname(folder), program);
    return {
      json: { name, file, schedule },
      text: () =>
        `Wrote ${file}\nIt runs ${describeSchedule(schedule)}, with all your rights. Try it: daybell run ${name} --dry-run`,
    };
  },
});
