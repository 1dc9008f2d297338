import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import t from 'tap';
import { parse } from 'yaml';
import { schemaFor } from '../../scripts/runner/session.ts';
import { configJsonSchema } from '../../state/config/json-schema.ts';
import { parseConfig } from '../../state/config/parse.ts';
import { ROOT } from '../support/processes.ts';

const ajv = new Ajv({ allowUnionTypes: true });
const isValid = ajv.compile(configJsonSchema(schemaFor()));

const examples = ['docs', 'skills']
  .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)))
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) =>
    [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => ({
      page,
      text,
    })),
  );

t.test('Daybell and the JSON Schema both accept every configuration in the manual', async (t) => {
  t.ok(examples.length > 10, 'the examples were found');
  for (const { page, text } of examples) {
    t.doesNotThrow(() => parseConfig(page, text, schemaFor()), page);
    t.ok(isValid(parse(text)), page, { errors: isValid.errors });
  }
});

t.test('the short forms are valid', async (t) => {
  for (const text of [
    '',
    'weather:',
    'backup: off',
    'calendars: work.ics',
    'tasks: [a.txt, { file: b.txt }]',
  ])
    t.ok(isValid(parse(text)), text);
});

t.test('what Daybell refuses for its shape, the JSON Schema refuses too', async (t) => {
  for (const text of [
    'quiet_hour: 22:00-07:00',
    'channels: { telegram: { base_url: "https://example.com" } }',
    'weather: { units: kelvin }',
    'weather: { latitude: 91 }',
    'schedule: { heartbeat: "08:00" }',
    'travel: { stays: [{ zone: Europe/Berlin }] }',
  ]) {
    t.throws(() => parseConfig('config.yaml', text, schemaFor()), /line 1/, text);
    t.notOk(isValid(parse(text)), text);
  }
});
