import * as z from 'zod/mini';
import { wholeFile } from '../contract.ts';
import { defineFile } from '../state-file.ts';

export const memory = defineFile({
  name: 'memory.json',
  holds: 'Durable facts',
  version: 1,
  schema: z.object({}),
  empty: {},
});

export const memoryByOwner = wholeFile(memory);
