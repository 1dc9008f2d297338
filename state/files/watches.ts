import * as z from 'zod/mini';
import { wholeFile } from '../contract.ts';
import { defineFile } from '../state-file.ts';

export const watches = defineFile({
  name: 'watches.json',
  holds: 'Pull requests that are being watched',
  version: 1,
  schema: z.object({}),
  empty: {},
});

export const watchesByOwner = wholeFile(watches);
