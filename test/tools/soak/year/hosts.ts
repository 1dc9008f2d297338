// Where the year's skills run, and how they crash.

import { SKILLS } from '../../../../scripts/runner/built-in.ts';
import { inChildProcess } from '../../../../scripts/runner/child-process.ts';
import { hostJob } from '../../../../scripts/runner/host.ts';
import { type Host, type JobResult, OWN_HOSTS, type StartHost } from '../../../../scripts/runner/job.ts';
import { watches } from '../../../../skills/watch-prs/state.ts';
import { Store } from '../../../../state/store.ts';
import type { Tick } from './plan.ts';

const DEATH = 'its process died.';
const KILLED: JobResult = { outcome: 'killed', detail: DEATH, sent: [] };

/** Each dies with its message queued, and before it can change the state that would stop a second. */
const DYING_AFTER_A_MESSAGE: typeof SKILLS = SKILLS.map((skill) => ({
  ...skill,
  async load() {
    const { run } = await skill.load();
    const die = () => Promise.reject(new Error(DEATH));
    return { run: (context) => run({ ...context, send: (message) => context.send(message).then(die) }) };
  },
}));

/** A claim names this process, which outlives the skill that it pretends has died. */
function orphanClaims(home: string) {
  return new Store(home).update(watches, (file) => ({
    ...file,
    watches: file.watches.map((watch) => ({
      ...watch,
      claim: watch.claim && { ...watch.claim, process_start: 'dead' },
    })),
  }));
}

/** In this process, except for the owner's code, which only the built program can load. */
export function hostsAt({ crash }: Tick, program: string): StartHost {
  const skills = crash === 'after a message' ? DYING_AFTER_A_MESSAGE : SKILLS;
  const inThisProcess: Host = { run: (job) => hostJob(skills, structuredClone(job)), dismiss() {} };
  return (name) => {
    const host = name === OWN_HOSTS.skill ? inChildProcess([program])(name) : inThisProcess;
    return {
      ...host,
      async run(...given) {
        if (crash === 'at its start') return KILLED;
        const result = await host.run(...given);
        if (name === 'watch-prs' && result.detail === DEATH) await orphanClaims(given[0].home);
        return crash === 'at its end' ? KILLED : result;
      },
    };
  };
}
