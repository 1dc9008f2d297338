// Asks each skill what a restore should leave alone, and what the owner should be told.

import { join } from 'node:path';
import type { RestorePart, Restoring } from '../../skills/_kit/hooks.ts';
import { stateName } from '../../skills/backup/coverage.ts';
import { removals } from '../../state/files/removals.ts';
import { readBytes } from '../../state/read-file.ts';
import { withoutRemoved } from '../../state/removals.ts';
import { deserialise, type StateFile } from '../../state/state-file.ts';
import { SKILLS } from '../runner/built-in.ts';
import type { Snapshot } from './snapshot.ts';

export async function skillParts(
  home: string,
  { files }: Snapshot,
  later: Snapshot | undefined,
  moment: Pick<Restoring, 'now' | 'zone'>,
): Promise<{ parts: RestorePart[]; removed: Set<string> }> {
  const parsed = <Value>(file: StateFile<string, Value>, bytes?: Buffer) => bytes && deserialise(file, bytes);
  const inHome: Restoring['present'] = (file) => parsed(file, readBytes(join(home, stateName(file))));
  const inLater: Restoring['present'] = (file) => parsed(file, later?.files.get(stateName(file)));
  const present: Restoring['present'] = (file) => inHome(file) ?? inLater(file);
  const removed = new Set([inHome, inLater].flatMap((read) => read(removals)?.removed ?? []));
  const saved: Restoring['saved'] = (file) =>
    withoutRemoved(file, parsed(file, files.get(stateName(file))) ?? file.empty, removed);
  const parts = SKILLS.map(async ({ name: skill, hooks }) => {
    const file = (await hooks?.restore?.()) as { default(restoring: Restoring): RestorePart } | undefined;
    return file?.default({ ...moment, skill, saved, present }) ?? [];
  });
  return { parts: (await Promise.all(parts)).flat(), removed };
}
