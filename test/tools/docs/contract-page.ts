// The page on the state contract, made from the declarations that the runtime enforces.

import { filesOf, partiesWith } from '../../../scripts/commands/parties.ts';
import { SKILLS } from '../../../scripts/runner/built-in.ts';
import type { Access } from '../../../state/contract.ts';
import type { StateFile } from '../../../state/state-file.ts';

const PARTIES = partiesWith(SKILLS);

function names(parties: readonly Access[]): string {
  const isEverySkill = SKILLS.every(({ name }) => parties.some(({ actor }) => actor === name));
  const actors = parties.map(({ actor }) => actor);
  return (
    isEverySkill
      ? ['every skill', ...actors.filter((actor) => !SKILLS.some(({ name }) => name === actor))]
      : actors
  ).join(', ');
}

function row({ name, version, holds }: StateFile): string {
  const scopesOf = ({ writes }: Access) =>
    writes.filter(({ file }) => file.name === name).map(({ scope }) => scope);
  const writers = [...new Set(PARTIES.flatMap(scopesOf))].map(
    (scope) => `${names(PARTIES.filter((party) => scopesOf(party).includes(scope)))}${scope && `: ${scope}`}`,
  );
  const readers = PARTIES.filter(
    (party) => scopesOf(party).length > 0 || party.reads.some((file) => file.name === name),
  );
  return `| \`${name}\` | ${version} | ${holds} | ${writers.join('<br>')} | ${names(readers)} |`;
}

export function contractPage(): string {
  return `# The state contract

<!-- Made by \`npm run docs\` from the skills' manifests and scripts/runner/access.ts. Do not edit. -->

Skills share only these files, under \`state/\` in the home. Any other access is a type error, and is
refused at run time. A writer may also read. "runner" is the scheduler, "owner" is your commands, and "restore"
is \`daybell restore\`.
[State](state.md) explains how the files are written and repaired. The runner also [takes back](scheduling.md#a-wrong-clock)
what a skill changed under a fast clock.

| File | Version | Holds | Written by | Read by |
|---|---|---|---|---|
${filesOf(PARTIES).map(row).join('\n')}
`;
}
