import * as z from 'zod/mini';
import { feature } from './fields.ts';
import { serverUrl } from './services.ts';

export const github = feature(() => ({ base_url: z.optional(serverUrl) }));
