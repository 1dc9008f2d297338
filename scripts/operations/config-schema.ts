import * as z from 'zod/mini';
import { configJsonSchema } from '../../state/config/json-schema.ts';
import { schemaFor } from '../session.ts';
import { operation } from './operation.ts';

export const configSchema = operation(z.object({}), async ({ skills }) => {
  const json = configJsonSchema(schemaFor(skills));
  return { json, text: () => JSON.stringify(json, null, 2) };
});
