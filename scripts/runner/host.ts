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
import { storedFilesOf } from '../../state/files/own-skills.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { secretsOf } from '../../state/secrets.ts';
import { Store } from '../../state/store.ts';
import { undoable } from '../../state/undo-log.ts';
import { FinalFailure, HOST_PREFIX, isOwnHost, type Job, type JobResult, OWN_HOSTS } from './job.ts';

async function skillOf(job: Job, builtIn: readonly Skill[]): Promise<Skill | undefined> {
  const isIt = ({ name }: { name: string }) => name === job.skill;
  if (!job.own) return builtIn.find(isIt);
  if (job.own !== 'command') return (await import('./own/own-skill.ts')).ownSkill(job);
  const command = job.settings.commands?.find(isIt);
  return command && (await import('./own/command.ts')).commandSkill(command);
}

export async function hostJob(builtIn: readonly Skill[], job: Job): Promise<JobResult> {
  const { skill: name, home, now, settings, dryRun, scheduled } = job;
  const sent: string[] = [];
  const secrets = secretsOf(home, settings);
  const events: ActivityEvent[] = [];
  const record: Context['record'] = (event) =>
    void events.push({ ...event, detail: secrets.redact(event.detail) });
  const started = performance.now();
  const clock = () => now + Math.ceil(performance.now() - started);
  try {
    const skill = await skillOf(job, builtIn);
    if (!skill) throw new Error(`There is no skill called ${name}.`);
    const ownSkills = job.ownSkills.map((own) => ({ ...own, files: storedFilesOf(own) }));
    const access = accessOf(skill);
    const reads = [...access.reads, ...ownSkills.flatMap(({ files }) => files)];
    const store = new Store(home, { preview: dryRun });
    // What the owner changes with a command stands, whatever becomes of the clock.
    const logged = job.command ? store : undoable(store, () => ({ at: now }));
    const state = openState(logged, { ...access, reads });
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

    // A dry run shows what an owner's skill would queue for the brief. A built-in skill's summary says so itself.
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
    const wouldQueue = (await queued()).slice(queuedBefore);
    return { outcome: 'ok', finished: result, sent, events, wouldQueue };
  } catch (error) {
    const isFinal = error instanceof FinalFailure || undefined;
    return { outcome: 'failed', detail: secrets.redact(messageOf(error)), isFinal, sent, events };
  }
}

/** Ends this process's group once the runner is gone. A thread does it, since the owner's code may never yield. */
function endWithParent(): void {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(-process.pid, 'SIGKILL'), 500)`;
  new Worker(watch, { eval: true }).unref();
}

/** Takes one job from the parent process, answers it, and resolves to the exit code. */
export function serveParent(builtIn: readonly Skill[], argument: string): Promise<number> {
  const host = argument.slice(HOST_PREFIX.length);
  if (host === OWN_HOSTS.skill) endWithParent();
  // The code loads while the job is awaited. If it cannot, the job loads it again and reports why.
  const skill = builtIn.find(({ name }) => name === host);
  skill?.load().catch(() => {});

  const answer = process.send?.bind(process);
  // Some libraries announce themselves to any parent, which would take that for the answer.
  if (isOwnHost(host)) process.send = undefined;
  return new Promise((resolve) => {
    // With the runner gone, its claim will be taken over and this run must not go on beside the next.
    process.on('disconnect', () => (isOwnHost(host) ? process.kill(-process.pid, 'SIGKILL') : resolve(1)));
    process.once('message', async (job: Job) => {
      answer?.(await hostJob(builtIn, job), undefined, undefined, () => resolve(0));
    });
  });
}
