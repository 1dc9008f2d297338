import * as z from 'zod/mini';
import { defineFile, instantField } from '../../state/state-file.ts';

export const backupState = defineFile({
  name: 'backup-state.json',
  holds: 'When the last backup was committed, and last pushed',
  version: 1,
  backup: 'bookkeeping',
  schema: z.lazy(() =>
    z.object({ committed_at: z.nullable(instantField), pushed_at: z.nullable(instantField) }),
  ),
  empty: { committed_at: null, pushed_at: null },
});
