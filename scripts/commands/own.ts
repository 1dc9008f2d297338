// The commands of the owner's skills, as they were declared. Each runs in its skill's own process.

import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { iso } from '../../rules/time.ts';
import { type Command, command } from '../../skills/_kit/command.ts';
import { described, type InputField } from '../../skills/_kit/inputs.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import type { OwnCommand } from '../../state/files/own-skills.ts';
import { uniqueId } from '../../state/unique-id.ts';
import { type Job, OWN_HOSTS } from '../runner/job.ts';
import { openSession, type Session } from '../runner/session.ts';
import { hostOptions } from './host-options.ts';
import type { Invocation } from './invocation.ts';

/** Enough to read a command line or describe a tool. The skill's own schema does the checking. */
function schemaOf({ type, help, value, isRequired }: InputField): z.ZodMiniType {
  const types: Record<string, z.ZodMiniType> = {
    boolean: z.boolean(),
    number: z.coerce.number(),
    array: z.array(z.string()),
  };
  const schema = types[type] ?? z.string();
  return described(isRequired ? schema : z.optional(schema), help ?? 'an input of this command', value);
}

function hosted({ name, timeLimit }: Skill, { fields, ...declared }: OwnCommand): Command<Session> {
  return command({
    ...declared,
    input: z.object(Object.fromEntries(fields.map((field) => [field.name, schemaOf(field)]))),
    runsSkills: true,
    async run(session: Session, input, { id, seesAll }) {
      const { home, settings, startHost, signal } = session;
      const now = session.clock();
      const job: Job = {
        skill: name,
        own: 'skill',
        ownSkills: [],
        steps: {},
        byHand: true,
        home,
        settings,
        now,
        zone: await session.zone(now),
        dryRun: session.mode === 'preview',
        runKey: `${iso(now)}/${uniqueId()}`,
        command: { usage: declared.usage, input, asker: { id, seesAll } },
      };
      const { finished, detail } = await startHost(OWN_HOSTS.skill).run(job, timeLimit, signal);
      if (!finished) throw new Error(`${name} failed: ${detail}`);
      const { json, isRefused } = finished.data as { json?: unknown; isRefused?: true };
      if (isRefused) throw new UsageError(finished.summary);
      return { json, text: () => finished.summary, warnings: finished.warnings };
    },
  });
}

export function ownCommands({ skills }: Pick<Session, 'skills'>): (Command<Session> & { group: string })[] {
  return skills.flatMap((skill) =>
    (skill.ownCommands ?? []).map((declared) => ({
      ...hosted(skill, declared),
      group: `commands of your skill ${skill.name}`,
    })),
  );
}

/** A broken skill's commands are unknown, so its name answers with what is wrong. */
export async function ownCommandsAt(invocation: Invocation) {
  const session = await openSession({ ...hostOptions(invocation), mode: 'preview' });
  const broken = session.skills
    .filter(({ fault }) => fault)
    .map(({ name, fault }) =>
      command({
        usage: `${name} [words...]`,
        summary: 'your skill, which is broken',
        run: (_: Session) => Promise.reject(new Error(`${name} cannot run. ${fault}`)),
      }),
    );
  return [...ownCommands(session), ...broken];
}
