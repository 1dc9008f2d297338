// Gives a skill its context and runs it. This is the inside of a skill's process.

import { messageOf } from '../../rules/errors.ts';
import { isDaily } from '../../rules/schedule.ts';
import { iso } from '../../rules/time.ts';
import { accessOf } from '../../skills/_kit/manifest.ts';
import type { Context, Skill } from '../../skills/_kit/skill.ts';
import type { ActivityEvent } from '../../state/activity.ts';
import { openState } from '../../state/contract.ts';
import { addPending, briefPending } from '../../state/files/brief-pending.ts';
import { enqueue, messageId } from '../../state/files/outbox.ts';
import { placedFile, withoutSchema } from '../../state/files/own-skills.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { secretsOf } from '../../state/secrets.ts';
import { Store } from '../../state/store.ts';
import { undoable } from '../../state/undo-log.ts';
import { FinalFailure, HOST_PREFIX, type Job, type JobResult, OWN_HOSTS } from './job.ts';

type FindSkill = (job: Job) => Promise<Skill | undefined>;

/** Finds the job's skill among these, or makes one of a command from the configuration. */
function among(skills: readonly Skill[]): FindSkill {
  return async ({ skill, own, settings }) => {
    const isIt = ({ name }: { name: string }) => name === skill;
    const command = own === 'command' && settings.commands?.find(isIt);
    return command ? (await import('./own/command.ts')).commandSkill(command) : skills.find(isIt);
  };
}

export function hostJob(skills: readonly Skill[], job: Job): Promise<JobResult> {
  return hostFound(among(skills), job, skills);
}

async function hostFound(find: FindSkill, job: Job, builtIn: readonly Skill[]): Promise<JobResult> {
  const { skill: name, home, now, settings, dryRun, scheduled } = job;
  const sent: string[] = [];
  const secrets = secretsOf(home, settings);
  const events: ActivityEvent[] = [];
  const record: Context['record'] = (event) =>
    void events.push({ ...event, detail: secrets.redact(event.detail) });
  const started = performance.now();
  const clock = () => now + Math.ceil(performance.now() - started);
  try {
    const skill = await find(job);
    if (!skill) throw new Error(`There is no skill called ${name}.`);
    const ownSkills = job.ownSkills.map((own) => ({
      ...own,
      files: own.files.map((file) => withoutSchema(placedFile(own.name, file))),
    }));
    const access = accessOf(skill);
    const reads = [...access.reads, ...ownSkills.flatMap(({ files }) => files)];
    const store = new Store(home, { preview: dryRun });
    // What the owner changes with a command stands, whatever becomes of the clock.
    const state = openState(job.command ? store : undoable(store, () => now), { ...access, reads });
    const send: Context['send'] = async (message) => {
      const { key, text, urgency, expiresAt, exceptChannel, supersedes, topic, subject, approval } = message;
      const id = await enqueue(state, {
        id: messageId(name, key),
        skill: name,
        created_at: iso(now),
        text,
        urgency,
        expires_at: expiresAt === undefined ? undefined : iso(expiresAt),
        lines: message.lines?.map((line) => ({
          needed_by: iso(line.neededBy),
          expires_at: iso(line.expiresAt),
        })),
        except_channel: exceptChannel,
        supersedes: supersedes?.map((earlier) => messageId(name, earlier)),
        topic: topic && messageId(name, topic),
        approval,
      });
      if (!id) return false;
      sent.push(text);
      // Only the id is logged, since the text can be private and the inbox has it.
      events.push({ kind: 'notification', subject, detail: id });
      return true;
    };

    // A built-in skill's summary tells what it has queued.
    const showsQueued = dryRun && job.own === 'skill' && access.writes.includes(addPending);
    const queued = async () => (showsQueued ? (await state.read(briefPending)).items : []);
    const queuedBefore = (await queued()).length;

    const { run } = await skill.load();
    const result = await run({
      ...job,
      options: settings.options[name],
      builtIn,
      readable: skill.reads,
      ownSkills,
      state,
      send,
      record,
      secrets,
      clock,
    });
    if ('waitingFor' in result)
      return { outcome: 'waiting', detail: `waiting for ${result.waitingFor}`, sent, events };

    if (scheduled && isDaily(skill.schedule)) {
      await state.update(taskTz, (zones) => ({
        ...zones,
        skills: { ...zones.skills, [name]: { last_run_date: scheduled.occurrence } },
      }));
    }
    return {
      outcome: 'ok',
      finished: result,
      sent,
      events,
      wouldQueue: (await queued()).slice(queuedBefore),
    };
  } catch (error) {
    const isFinal = error instanceof FinalFailure || undefined;
    return { outcome: 'failed', detail: secrets.redact(messageOf(error)), isFinal, sent, events };
  }
}

/** Takes one job from the parent process, answers it, and resolves to the exit code. */
export function serveJob(
  find: FindSkill,
  { isOwn, builtIn = [] }: { isOwn: boolean; builtIn?: readonly Skill[] },
): Promise<number> {
  const answer = process.send?.bind(process);
  // Some libraries announce themselves to any parent, which would take that for the answer.
  if (isOwn) process.send = undefined;
  return new Promise((resolve) => {
    // With the runner gone, its claim will be taken over and this run must not go on beside the next.
    process.on('disconnect', () => (isOwn ? process.kill(-process.pid, 'SIGKILL') : resolve(1)));
    process.once('message', async (job: Job) => {
      answer?.(await hostFound(find, job, builtIn), undefined, undefined, () => resolve(0));
    });
  });
}

export function serveParent(skills: readonly Skill[], argument: string): Promise<number> {
  // If the code cannot be loaded, the job loads it again and reports why.
  skills
    .find(({ name }) => HOST_PREFIX + name === argument)
    ?.load()
    .catch(() => {});
  return serveJob(among(skills), { isOwn: argument === HOST_PREFIX + OWN_HOSTS.command, builtIn: skills });
}
