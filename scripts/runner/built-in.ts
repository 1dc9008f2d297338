// The built-in skills in their order, each with the steps that have joined its chain.

import { accessOf, type Manifest } from '../../skills/_kit/manifest.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import * as listed from '../../skills/index.ts';
import { OWN_FOLDER } from '../../state/files/own-skills.ts';
import type { StateFile } from '../../state/state-file.ts';
import { CHAT, OWNER, RUNNER } from './access.ts';

const manifests = Object.values<Manifest>(listed).sort((a, b) => (a.order ?? 0) - (b.order ?? 0));

const joined = (as: 'stepOf' | 'laterStepOf', leader: string) =>
  manifests.filter((step) => step[as] === leader).map(({ name }) => name);

/** Every shared state file: those that someone may write, apart from what a skill keeps under state/skills/. */
export const STATE_FILES: readonly StateFile[] = [
  ...new Set(
    [
      RUNNER,
      ...manifests.map(accessOf),
      ...manifests.map(({ ownerWrites: writes = [] }) => ({ writes })),
      OWNER,
      CHAT,
    ].flatMap(({ writes }) => writes.map(({ file }) => file)),
  ),
].filter(({ name }) => !name.startsWith(`${OWN_FOLDER}/`));

function readsOf({ name, reads, readsEveryFile }: Manifest): readonly StateFile[] {
  if (readsEveryFile) return STATE_FILES;
  return name === 'morning-brief'
    ? [...reads, ...manifests.flatMap(({ brief }) => brief?.section?.reads ?? [])]
    : reads;
}

export const SKILLS: readonly Skill[] = manifests.map((manifest) => ({
  ...manifest,
  chain: [...(manifest.chain ?? []), ...joined('stepOf', manifest.name)],
  reads: readsOf(manifest),
  thenChain: joined('laterStepOf', manifest.name),
  reportsInBrief: Boolean(manifest.stepOf ?? manifest.laterStepOf),
  load: (manifest.run as Skill['load']) ?? (() => Promise.reject(new Error('It has nothing to run.'))),
}));
