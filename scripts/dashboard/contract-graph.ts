// The state contract as nodes and edges, from the declarations that the runtime enforces.

import { addPending } from '../../state/files/brief-pending.ts';
import { storedFilesOf } from '../../state/files/own-skills.ts';
import type { StateFile } from '../../state/state-file.ts';
import { filesOf, partiesWith } from '../commands/parties.ts';
import { replaceOwnItems } from '../runner/own/command.ts';
import type { Session } from '../runner/session.ts';

const EVERY_SKILL = 'every skill';

export interface Edge {
  party: string;
  file: string;
  kind: 'writes' | 'reads';
  /** What a writer may change. Empty for the whole file. */
  scope: string;
}

export interface Graph {
  files: StateFile[];
  edges: Edge[];
}

/** What all skills have alike is one edge, from `every skill`. */
export function contractGraph({ skills, ownSkills }: Pick<Session, 'skills' | 'ownSkills'>): Graph {
  // The runner keeps the files and rights of the owner's skills apart from their manifests.
  const withFiles = skills.map((skill) => {
    const own = ownSkills.find(({ name, source }) => name === skill.name && source === skill.source);
    if (!own) return skill;
    const owns = storedFilesOf(own);
    const writes = own.feedsBrief ? [own.kind === 'command' ? replaceOwnItems : addPending] : [];
    return { ...skill, owns, writes };
  });
  const parties = partiesWith(withFiles);
  const declared = parties.flatMap(({ actor: party, reads, writes }): Edge[] => [
    ...writes.map(({ file, scope }) => ({ party, file: file.name, kind: 'writes' as const, scope })),
    ...reads.map(({ name }) => ({ party, file: name, kind: 'reads' as const, scope: '' })),
  ]);
  const names = skills.map(({ name }) => name);
  const accessIn = ({ file, kind, scope }: Edge) => `${kind} ${file} ${scope}`;
  const keyOf = (edge: Edge) => `${edge.party} ${accessIn(edge)}`;
  const granted = new Set(declared.map(keyOf));
  const folded = declared.map((edge) =>
    names.includes(edge.party) && names.every((party) => granted.has(keyOf({ ...edge, party })))
      ? { ...edge, party: EVERY_SKILL }
      : edge,
  );

  return {
    files: filesOf(parties),
    edges: [...new Map(folded.map((edge) => [keyOf(edge), edge])).values()],
  };
}
