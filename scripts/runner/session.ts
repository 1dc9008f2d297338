// One look at a home: its configuration, its state, and the time.

import { neverBack } from '../../rules/clock.ts';
import { fixedZoneOf, isDaily, type Schedule } from '../../rules/schedule.ts';
import { type Itinerary, whereabouts } from '../../rules/whereabouts.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { isSkillName } from '../../state/config/commands.ts';
import { loadConfig } from '../../state/config/load.ts';
import { type Settings, settingsSchema } from '../../state/config/settings.ts';
import { openState, type StateOf } from '../../state/contract.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { homePaths } from '../../state/home.ts';
import { itineraryOf } from '../../state/itinerary.ts';
import { type Secrets, secretsOf } from '../../state/secrets.ts';
import { Store } from '../../state/store.ts';
import { undoable } from '../../state/undo-log.ts';
import { OWNER, RUNNER } from './access.ts';
import { SKILLS, STATE_FILES } from './built-in.ts';
import type { StartHost } from './job.ts';
import { listOwnFolder } from './own/folders.ts';
import { learnSkills } from './own/manifest-cache.ts';
import { holderOf, type Roster, rosterOf } from './own/roster.ts';

export interface SessionOptions {
  home: string;
  clock: () => number;
  /** `preview` writes nothing. Only `schedule`, for the daemon and `tick`, remembers the configuration. */
  mode: 'preview' | 'write' | 'schedule';
  startHost: StartHost;
  /** The path that starts Daybell. */
  program: string;
  skills?: readonly Skill[];
  /** Ends the skills that are running, and starts no more. */
  signal?: AbortSignal;
}

export interface Session extends SessionOptions {
  /** The built-in skills and the owner's, with the owner's times and zones in their schedules. */
  skills: readonly Skill[];
  /** All that the owner has added, even what has no usable name. */
  ownSkills: Roster['own'];
  /** Loads the owner's broken skills again. Only the next session sees the result. */
  retryBrokenSkills(): Promise<void>;
  settings: Settings;
  /** What is wrong with config.yaml, when `settings` is its last good version. */
  configError?: string;
  configErrorChanged: boolean;
  /** The text that `settings` came from, unless it is the last good version. */
  configText?: string;
  secrets: Secrets;
  store: Store;
  asOwner: StateOf<typeof OWNER>;
  asRunner: StateOf<typeof RUNNER>;
  itinerary(): Promise<Itinerary>;
  zone(now: number): Promise<string>;
}

const schemas = new WeakMap<readonly Skill[], Map<string | undefined, ReturnType<typeof settingsSchema>>>();

export function schemaFor(skills: readonly Skill[] = SKILLS, ownNames?: readonly string[]) {
  const byOwnNames = schemas.getOrInsertComputed(skills, () => new Map());
  return byOwnNames.getOrInsertComputed(ownNames?.join(), () =>
    settingsSchema(
      skills.map((skill) => ({ ...skill, isDaily: isDaily(skill.schedule) })),
      ownNames?.filter((name) => isSkillName(name) && !holderOf(name, skills)),
    ),
  );
}

/** Applies the owner's time of day, and turns the zones `home` and `current` into a name or none. */
function resolveSchedule(schedule: Schedule | undefined, at: string | undefined, home: string | undefined) {
  const declared = fixedZoneOf(schedule);
  const timed = at ? { ...(isDaily(schedule) && schedule), at } : schedule;
  if (!timed || !declared) return timed;
  return { ...timed, zone: declared === 'current' ? undefined : declared === 'home' ? home : declared };
}

export async function openSession(options: SessionOptions): Promise<Session> {
  const { home, mode, skills: builtIn = SKILLS } = options;
  const store = new Store(home, { preview: mode === 'preview' });
  const configStore = mode === 'schedule' ? store : new Store(home, { preview: true });
  const folder = listOwnFolder(home);
  const load = (ownNames: string[]) =>
    loadConfig(home, schemaFor(builtIn, ownNames), openState(configStore, RUNNER));
  // A time that is still set for a skill that has been removed must not stop the others.
  const { settings, text, error, errorChanged, mayHaveNewSecrets } = await load(folder.names).catch(() =>
    load([...folder.names, ...listOwnFolder(homePaths(home).state).names]),
  );

  // A run that began before the clock was put back is undone whole, its ending included.
  const steadyClock = neverBack(options.clock);
  const logged = undoable(store, () => ({ at: steadyClock() }));
  const asRunner = openState(logged, RUNNER);
  const itinerary = async () => itineraryOf(settings, await asRunner.read(taskTz));
  const learning = { ...options, settings, store };
  const { skills, own } = await rosterOf(builtIn, folder, learning);
  if (mode === 'schedule' && mayHaveNewSecrets)
    await (await import('../../state/sweep.ts')).sweep(store, STATE_FILES, own);
  const keepsHomeTime = skills.some(({ schedule }) => fixedZoneOf(schedule) === 'home');
  const homeZone = keepsHomeTime ? (await itinerary()).home : undefined;
  return {
    ...options,
    skills: skills.map((skill) =>
      skill.fault
        ? skill
        : { ...skill, schedule: resolveSchedule(skill.schedule, settings.schedule[skill.name], homeZone) },
    ),
    ownSkills: own,
    async retryBrokenSkills() {
      if (skills.some(({ fault }) => fault)) await learnSkills(folder.names, learning, { retry: true });
    },
    settings,
    configError: error,
    configText: text,
    configErrorChanged: errorChanged,
    secrets: secretsOf(home, settings),
    store,
    asOwner: openState(store, OWNER),
    asRunner,
    itinerary,
    zone: async (now) => whereabouts(await itinerary(), now).zone,
  };
}
