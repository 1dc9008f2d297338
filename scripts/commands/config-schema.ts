import { command } from '../../skills/_kit/command.ts';
import { configJsonSchema } from '../../state/config/json-schema.ts';
import { type Session, schemaFor } from '../runner/session.ts';

export const configSchema = command({
  usage: 'schema',
  summary: 'print a JSON Schema of config.yaml, for your editor',
  example: 'schema > ~/.daybell/config.schema.json',
  whenConfigIsBroken: 'warn',
  async run({ skills }: Session) {
    const json = configJsonSchema(schemaFor(skills));
    return { json, text: () => JSON.stringify(json, null, 2) };
  },
});

export default [configSchema];
