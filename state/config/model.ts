// The `model` section. Without it, nothing is ever sent to a model.
import * as z from 'zod/mini';
import { choice, feature, text } from './fields.ts';
import { serverUrl } from './services.ts';

export const model = feature(() => ({
  provider: choice('openai', 'anthropic'),
  /** Without it, the provider's own service. */
  base_url: z.optional(serverUrl),
  name: text,
}));

export type ModelOptions = NonNullable<z.output<typeof model>>;
