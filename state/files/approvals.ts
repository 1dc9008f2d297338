import * as z from 'zod/mini';
import { wholeFile } from '../contract.ts';
import { defineFile } from '../state-file.ts';

export const approvals = defineFile({
  name: 'approvals.json',
  holds: 'Requests and grants',
  version: 1,
  schema: z.object({}),
  empty: {},
});

export const approvalsByOwner = wholeFile(approvals);
