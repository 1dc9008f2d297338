// Commands that the owner's skills declare, through the built command.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { formsOf } from '../../scripts/chat/forms.ts';
import { readCommand } from '../../scripts/chat/parse.ts';
import { hostOptions } from '../../scripts/commands/host-options.ts';
import { Gate } from '../../scripts/gate/gate.ts';
import { makeHome } from '../support/home.ts';
import { KID, OWNER, SAMPLE, TIERS } from '../support/household.ts';
import { cliFor, DAYBELL, ROOT } from '../support/processes.ts';

const [, tutorial, commands] = readFileSync(join(ROOT, 'docs', 'writing-a-skill.md'), 'utf8')
  .split('```js\n')
  .map((block) => block.split('```')[0]);

function homeWith(t, name, source) {
  const home = makeHome(t);
  home.write(`skills/${name}/skill.mjs`, source);
  home.write(TIERS, SAMPLE);
  const gate = new Gate(hostOptions({ home: home.path, program: DAYBELL }));
  return { ...home, ...cliFor(home), gate };
}

const skillWith = (
  name,
  ...declarations
) => `import { command, defineFile, defineSkill, flag, option, z } from 'daybell';
const file = defineFile({ name: 'n.json', holds: 'x', version: 1, schema: z.object({ n: z.number() }), empty: { n: 0 } });
export const manifest = defineSkill({ name: '${name}', owns: [file] });
export async function run() {}
export const commands = [${declarations.map((fields) => `command({ summary: 's', ${fields} })`)}];`;

t.test('the manual’s command works on the command line, in chat and for an agent', async (t) => {
  const source = tutorial.replace('import { ', 'import { command, UsageError, ') + commands;
  const { run, json, read, gate } = homeWith(t, 'plants', source);
  t.match(await run('plants', 'watered', 'Ben'), { code: 0, stdout: 'Noted: Ben watered them.\n' });
  t.match(JSON.parse(read('state/skills/plants/rota.json')), { turn: 1 });
  t.match(await run('plants', 'watered', 'Cy'), { code: 2, stderr: 'Name one of Ada, Ben.\n' });
  t.match(await json('activity'), [{ skill: 'owner', events: [{ detail: 'plants watered' }] }]);
  t.match((await run('--help')).stdout, /plants +commands of your skill plants/);
  t.match((await run('plants', '--help')).stdout, 'daybell plants watered <person>\n');

  const owner = { surface: 'chat', sender: OWNER };
  const [{ form, input }] = readCommand(formsOf(await gate.tools(owner)), '/plants watered Ada');
  t.match(await gate.call(owner, form.tool, input), { outcome: 'done', json: { turn: 0 } });
  const tool = (await gate.tools({ ...owner, surface: 'mcp' })).find(
    ({ name }) => name === 'record_watering',
  );
  t.match(tool.inputSchema(), { properties: { person: { type: 'string' } }, required: ['person'] });
  t.match(await gate.call({ ...owner, sender: KID }, 'record_watering', input), { code: 'denied_tier' });
});

t.test('options have their types, and only a command that says so can change anything', async (t) => {
  const { json, run, gate } = homeWith(
    t,
    'tally',
    skillWith(
      'tally',
      `usage: 'tally peek', isDefault: true, input: z.object({ by: option('n', 'h', z.number()), loud: flag('h') }),
       run: async ({ state }, input) => ({ json: [input, (await state.read(file)).n], text: () => 'ok' })`,
      `usage: 'tally grab', tool: { name: 'add_task' }, run: async () => ({ text: () => 'mine' })`,
      `usage: 'tally sneak', run: ({ state }) => state.update(file, () => ({ n: 1 }))`,
      `usage: 'tally junk', run: async () => 7`,
    ),
  );
  t.same(await json('tally', '--by', '3', '--loud'), [{ by: 3, loud: true }, 0]);
  t.same(await json('tally'), [{}, 0]);
  t.match(await run('tally', 'sneak'), { code: 1, stderr: /give the command `changes: 'adds'`/ });
  t.match(await run('tally', 'junk'), { code: 1, stderr: /must return \{ json, text/ });
  const owner = { surface: 'chat', sender: OWNER };
  t.match(
    await gate.call(owner, 'add_task', { text: 'Milk' }),
    { text: 'Added 1: Milk' },
    'Daybell’s tool wins',
  );
  t.match(await gate.call(owner, 'tally_peek'), { code: 'unknown_tool' });
});

t.test('a wrong declaration makes the skill broken, and says why', async (t) => {
  for (const [fields, problem] of [
    [`usage: 'task add'`, /commands.0.usage: Start it with the skill's name/],
    [`usage: 'tally <n>'`, /needs a field of that name/],
    [`usage: 'tally', tool: { name: 'Two words' }`, /commands.0.tool.name: Name it like/],
  ]) {
    const { json, run } = homeWith(t, 'tally', skillWith('tally', `${fields}, run() {}`));
    t.match((await json('skill', 'list')).at(-1), { name: 'tally', problem });
    t.match(await run('tally', 'add'), { code: 1, stderr: problem });
  }
});

t.test('a skill that exports other commands still runs', async (t) => {
  const source = skillWith('tally').replace('commands = []', 'commands = ["df -h"]');
  t.match(await homeWith(t, 'tally', source).run('run', 'tally'), { code: 0 });
});
