// Finds the owner's skills. Their code is loaded only in a process of its own, and again only when it changes.
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import daybell from '../../../package.json' with { type: 'json' };
import { forEachConcurrently } from '../../../rules/concurrency.ts';
import { messageOf } from '../../../rules/errors.ts';
import { SECOND } from '../../../rules/time.ts';
import { oneLine, shortened } from '../../../rules/wording.ts';
import { MOST_OWN_SKILLS, parseSkillName } from '../../../state/config/commands.ts';
import type { Settings } from '../../../state/config/settings.ts';
import { openState } from '../../../state/contract.ts';
import {
  type Learned,
  type LearnedManifest,
  OWN_FOLDER,
  ownSkills,
} from '../../../state/files/own-skills.ts';
import { homePaths, PRIVATE_FOLDER } from '../../../state/home.ts';
import type { Store } from '../../../state/store.ts';
import { RUNNER } from '../access.ts';
import { OWN_HOSTS, type StartHost } from '../job.ts';
import { folderOf, SKILL_FILE } from './folders.ts';

const LOADING_LIMIT = 10 * SECOND;
const DEEPEST_CODE = 3;
const LONGEST_FAULT = 1000;

export interface Learning {
  home: string;
  settings: Settings;
  store: Store;
  startHost: StartHost;
  signal?: AbortSignal;
}

/** An installed package counts by its folder alone, which changes when one comes or goes. */
function stampsUnder(folder: string, depth: number): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const { name } = entry;
    if (name.startsWith('.')) return [];
    if (entry.isDirectory() && name !== 'node_modules')
      return depth > 0 ? stampsUnder(join(folder, name), depth - 1) : [];
    if (!/\.([cm]?js|json)$|^node_modules$/.test(name)) return [];
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return `${name} ${stats?.size} ${stats?.mtimeMs}`;
  });
}

function stampOf(home: string, name: string): string {
  const folder = folderOf(home, name);
  if (/\.[cm]?[jt]s$/.test(name))
    throw new Error(
      `${folder} is not in a folder of its own. Move it to ${OWN_FOLDER}/<name>/${SKILL_FILE}.`,
    );
  parseSkillName(name);
  return [daybell.version, ...stampsUnder(folder, DEEPEST_CODE)].join('/');
}

async function load(name: string, stamp: string, learning: Learning): Promise<Learned> {
  const { home, settings, startHost, signal } = learning;
  const job = { skill: name, home, settings, now: 0, zone: 'UTC', dryRun: true, runKey: '', steps: {} };
  const { outcome, finished, detail } = await startHost(OWN_HOSTS.skill).run(
    { ...job, own: 'manifest', ownSkills: [] },
    LOADING_LIMIT,
    signal,
  );
  if (finished) return { stamp, manifest: finished.data as LearnedManifest };
  const fault =
    outcome === 'stuck'
      ? `${join(folderOf(home, name), SKILL_FILE)} took more than ${LOADING_LIMIT / SECOND} seconds to load. Move its work into run().`
      : (detail ?? outcome);
  // A load that was interrupted says nothing of the skill, so its stamp matches none.
  return { stamp: outcome === 'interrupted' ? '' : stamp, fault: shortened(oneLine(fault), LONGEST_FAULT) };
}

/** With `retry`, a broken skill is loaded even if it is unchanged: what it lacked may be elsewhere. */
export async function learnSkills(
  names: readonly string[],
  learning: Learning,
  { retry = false } = {},
): Promise<Map<string, Learned>> {
  const { home, store } = learning;
  const state = openState(store, RUNNER);
  const known = new Map(Object.entries((await state.read(ownSkills).catch(() => ownSkills.empty)).skills));
  const learned = new Map<string, Learned>();
  const fresh: string[] = [];

  await forEachConcurrently([...names.entries()], async ([index, name]) => {
    try {
      if (index >= MOST_OWN_SKILLS)
        throw new Error(`A home has at most ${MOST_OWN_SKILLS} skills of its own. Remove some.`);
      const stamp = stampOf(home, name);
      const earlier = known.get(name);
      const isCurrent = earlier?.stamp === stamp && !(retry && earlier.fault);
      if (!isCurrent) fresh.push(name);
      learned.set(name, isCurrent ? earlier : await load(name, stamp, learning));
    } catch (error) {
      learned.set(name, { stamp: '', fault: oneLine(messageOf(error)) });
    }
  });

  if (fresh.length > 0 && !store.preview) {
    try {
      for (const name of fresh) mkdirSync(join(homePaths(home).state, OWN_FOLDER, name), PRIVATE_FOLDER);
      await state.update(ownSkills, () => ({ skills: Object.fromEntries(learned) }));
    } catch {
      // The next pass learns them again, and the heartbeat tells of a disk that cannot be written.
    }
  }
  return learned;
}
