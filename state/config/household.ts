import * as z from 'zod/mini';
import { feature, text } from './fields.ts';

export const household = feature(() => ({ tiers_file: z.optional(text) }));
