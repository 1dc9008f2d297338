// The configuration's schema for editors. Daybell itself is more lenient: it also takes keys in any letter case.
import * as z from 'zod/mini';
import { HINTS, isFeature } from './fields.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Daybell reads each YAML scalar as text, but an editor sees 100001 as a number. */
const SCALAR = ['string', 'number', 'boolean', 'null'] as const;
const SWITCH: JsonSchema = { enum: [null, true, false, 'on', 'off', 'yes', 'no'] };

function allow(schema: JsonSchema, other: JsonSchema): void {
  const usual = { ...schema };
  for (const key of Object.keys(schema)) delete schema[key];
  schema.anyOf = [usual, other];
}

export function configJsonSchema(settings: z.ZodMiniType): JsonSchema {
  const schema = z.toJSONSchema(settings, {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const { type } = zodSchema._zod.def;
      if (type === 'string') Object.assign(jsonSchema, { type: SCALAR, pattern: undefined });
      if (type === 'object')
        Object.assign(jsonSchema, { type: ['object', 'null'], additionalProperties: false });
      Object.assign(jsonSchema, HINTS.get(zodSchema));
      if (isFeature(zodSchema)) allow(jsonSchema, SWITCH);
      // A source may be just its path or URL.
      if (type === 'object' && jsonSchema.properties?.file) allow(jsonSchema, { type: 'string' });
      // One item may stand alone, without its dash.
      if (type === 'array') allow(jsonSchema, jsonSchema.items as JsonSchema);
    },
  });
  return { ...schema, title: 'Daybell’s config.yaml' };
}
