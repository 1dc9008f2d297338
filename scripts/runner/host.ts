// Gives a skill its context and runs it. This is the inside of a skill's process.
import { messageOf } from '../../rules/errors.ts';
import { isDaily } from '../../rules/schedule.ts';
import { iso } from '../../rules/time.ts';
import { accessOf, type Context, type Skill } from '../../skills/_kit/skill.ts';
import type { ActivityEvent } from '../../state/activity.ts';
import { openState } from '../../state/contract.ts';
import { enqueue, messageId } from '../../state/files/outbox.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { secretsOf } from '../../state/secrets.ts';
import { Store } from '../../state/store.ts';
import { HOST_PREFIX, type Job, type JobResult } from './job.ts';

export async function hostJob(skills: readonly Skill[], job: Job): Promise<JobResult> {
  const { skill: name, home, now, settings, dryRun, scheduled } = job;
  const sent: string[] = [];
  const secrets = secretsOf(home, settings);
  const events: ActivityEvent[] = [];
  const record: Context['record'] = (event) =>
    void events.push({ ...event, detail: secrets.redact(event.detail) });
  const started = performance.now();
  const clock = () => now + Math.ceil(performance.now() - started);
  try {
    const skill = skills.find((candidate) => candidate.name === name);
    if (!skill) throw new Error(`There is no skill called ${name}.`);
    const state = openState(new Store(home, { preview: dryRun }), accessOf(skill));
    const send: Context['send'] = async (message) => {
      const { key, text, urgency, expiresAt, exceptChannel, supersedes, subject, approval } = message;
      const isNew = await enqueue(state, {
        id: messageId(name, key),
        skill: name,
        created_at: iso(now),
        text,
        urgency,
        expires_at: expiresAt === undefined ? undefined : iso(expiresAt),
        except_channel: exceptChannel,
        supersedes: supersedes?.map((earlier) => messageId(name, earlier)),
        approval,
      });
      if (!isNew) return false;
      sent.push(text);
      // Only the id, since the text can be private and the inbox has it.
      events.push({ kind: 'notification', subject, detail: messageId(name, key) });
      return true;
    };

    const { run } = await skill.load();
    const result = await run({
      ...job,
      options: settings.options[name],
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
    return { outcome: 'ok', finished: result, sent, events };
  } catch (error) {
    return { outcome: 'failed', detail: secrets.redact(messageOf(error)), sent, events };
  }
}

/** Takes one job from the parent process, answers it, and resolves to the exit code. */
export function serveParent(skills: readonly Skill[], argument: string): Promise<number> {
  // If the code cannot be loaded, the job loads it again and reports why.
  skills
    .find(({ name }) => HOST_PREFIX + name === argument)
    ?.load()
    .catch(() => {});
  return new Promise((resolve) => {
    // With the runner gone, its claim will be taken over and this run must not go on beside the next.
    process.on('disconnect', () => resolve(1));
    process.once('message', async (job: Job) => {
      process.send?.(await hostJob(skills, job), undefined, undefined, () => resolve(0));
    });
  });
}
