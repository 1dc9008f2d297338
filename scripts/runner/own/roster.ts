// The owner's skills and commands as the runner sees them: manifests with no code.

import { join } from 'node:path';
import { messageOf } from '../../../rules/errors.ts';
import { MINUTE } from '../../../rules/time.ts';
import { oneLine } from '../../../rules/wording.ts';
import type { OwnSkill, Skill } from '../../../skills/_kit/skill.ts';
import { isSkillName } from '../../../state/config/commands.ts';
import { LEFT_OUT } from '../../../state/config/fields.ts';
import { type LearnedManifest, OWN_FOLDER, type OwnFile } from '../../../state/files/own-skills.ts';
import { homePaths } from '../../../state/home.ts';
import { folderOf, type listOwnFolder, SKILL_FILE } from './folders.ts';
import { type Learning, learnSkills } from './manifest-cache.ts';

// These names belong to the contract's other parties, to other authors in the activity log, and to every object.
const RESERVED = ['runner', 'owner', 'chat', 'restore', 'daybell', 'constructor'];
const BRIEF = 'morning-brief';
// The brief waits for a skill that feeds it only if that skill's time limit is no longer than this.
const BRIEFS_PATIENCE = 2 * MINUTE;

const INCOMPLETE = `Its "run" came from a backup, which left part of it out. In config.yaml, replace ${LEFT_OUT} with what was there.`;

export interface Roster {
  skills: Skill[];
  own: OwnSkill<OwnFile>[];
}

/** What already has this name, if anything. */
export function holderOf(name: string, skills: readonly Skill[]): string | undefined {
  const holder = skills.find((skill) => skill.name === name);
  if (holder?.own) return `your ${holder.own} in ${holder.source}`;
  return holder || RESERVED.includes(name) ? 'Daybell itself' : undefined;
}

export async function rosterOf(
  builtIn: readonly Skill[],
  { names, error }: ReturnType<typeof listOwnFolder>,
  learning: Learning,
): Promise<Roster> {
  const { home, settings } = learning;
  const skills: Skill[] = [];
  const own: Roster['own'] = [];
  const feeders: string[] = [];

  const add = (entry: Omit<OwnSkill, 'files'>, manifest?: LearnedManifest & Pick<Skill, 'runsOnce'>) => {
    const { name, kind, source } = entry;
    const holder = holderOf(name, builtIn) ?? holderOf(name, skills);
    if (holder) {
      const fault = `The name of the ${kind} in ${source} is taken by ${holder}. Rename it.`;
      return void own.push({ ...entry, fault, files: [] });
    }
    const { files = [], feedsBrief, ...declared } = manifest ?? { timeLimit: MINUTE };
    own.push({ ...entry, feedsBrief, files });
    if (!isSkillName(name)) return;
    if (feedsBrief && declared.timeLimit <= BRIEFS_PATIENCE) feeders.push(name);
    const load = () => Promise.reject(new Error(`${name} is loaded only in a process of its own.`));
    skills.push({ ...declared, name, own: kind, source, fault: entry.fault, reads: [], writes: [], load });
  };

  if (error) {
    const source = join(home, OWN_FOLDER);
    const fault = `${source} must be a folder that can be read: ${messageOf(error)}`;
    own.push({ name: `${OWN_FOLDER}/`, kind: 'skill', source, fault, files: [] });
  }
  const learned = names.length > 0 ? await learnSkills(names, learning) : undefined;
  for (const name of names) {
    const { manifest, fault } = learned?.get(name) ?? {};
    const source = oneLine(join(folderOf(home, name), SKILL_FILE));
    add({ name: oneLine(name), kind: 'skill', source, fault }, manifest);
  }
  for (const { name, run, schedule, time_limit: timeLimit, section, retry } of settings.commands ?? []) {
    const manifest = { schedule, timeLimit, runsOnce: !retry, feedsBrief: section !== undefined, files: [] };
    const entry = { name, kind: 'command' as const, source: homePaths(home).config };
    if (String(run).includes(LEFT_OUT)) add({ ...entry, fault: INCOMPLETE });
    else add(entry, manifest);
  }

  // A skill is listed after those that it waits for.
  const first = skills.filter(({ name }) => feeders.includes(name));
  const waiting = builtIn.flatMap((skill) =>
    skill.name === BRIEF ? [...first, { ...skill, after: [...(skill.after ?? []), ...feeders] }] : skill,
  );
  return { skills: [...waiting, ...skills.filter((skill) => !first.includes(skill))], own };
}
