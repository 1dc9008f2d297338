// A restore that stopped half way would leave a mix of two days, so each write is tried before any is made.
import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../rules/errors.ts';
import { isOpenForWriting } from '../../state/owner-files/open-elsewhere.ts';
import { Write } from '../../state/owner-files/write.ts';
import { readBytes } from '../../state/read-file.ts';
import type { Plan } from './plan.ts';

function tryWriting({ path, content: after }: Plan['files'][number]): void {
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  accessSync(`${folder}/`, constants.W_OK);
  const before = readBytes(path);
  if (!before) return;
  using write = new Write({ path, before, after });
  write.stage();
  if (write.displaces && isOpenForWriting(write.realPath))
    throw new Error('another program holds it open for writing. Close that program');
}

export function refuseUnwritable({ files }: Plan): void {
  const faults = files.flatMap((file) => {
    try {
      tryWriting(file);
      return [];
    } catch (error) {
      return `${file.path} cannot be restored: ${messageOf(error)}.`;
    }
  });
  if (faults.length > 0) throw new Error(`${faults.join('\n')}\nNothing was changed.`);
}
