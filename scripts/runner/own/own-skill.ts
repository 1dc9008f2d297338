// Makes an owner's skill, or one of its commands, into a skill like any other. This runs in the skill's process.

import { join } from 'node:path';
import { messageOf, UsageError } from '../../../rules/errors.ts';
import type { Answer, Command } from '../../../skills/_kit/command.ts';
import { defineSkill } from '../../../skills/_kit/manifest.ts';
import type { Skill } from '../../../skills/_kit/skill.ts';
import { placedFile } from '../../../state/files/own-skills.ts';
import { FinalFailure, type Job } from '../job.ts';
import { checkExports, ManifestError } from './check-manifest.ts';
import { folderOf, SKILL_FILE } from './folders.ts';
import { guard } from './guard.ts';
import { explain, importSkill } from './import-skill.ts';

/** Turns each way in which the owner's code could end the process into a failure that names its line. */
async function trapped<Result>(folder: string, work: (abort: (error: Error) => never) => Promise<Result>) {
  const { exit } = process;
  try {
    return await new Promise<Result>((resolve, reject) => {
      const abort = (error: Error) => {
        reject(error);
        throw error;
      };
      process.on('uncaughtException', reject);
      process.exit = () => abort(new FinalFailure('A skill must not call process.exit(). Return, or throw.'));
      work(abort).then(resolve, reject);
    });
  } catch (error) {
    const text = error instanceof ManifestError ? messageOf(error) : explain(error, folder);
    throw error instanceof FinalFailure ? new FinalFailure(text) : new Error(text);
  } finally {
    process.exit = exit;
  }
}

/** A command that declares no changes runs as a dry run, so what it changed would be lost without a word. */
function readOnly(context: { state: object }) {
  const refuse = () => {
    throw new FinalFailure(`To change state or send a message, give the command \`changes: 'adds'\`.`);
  };
  return { ...context, send: refuse, state: { ...context.state, update: refuse } };
}

/** Answers as a skill's run does, so that it passes the same checks. A mistake by the caller is no failure. */
async function runOwnCommand(
  commands: readonly Command<unknown>[],
  { usage, input, asker }: NonNullable<Job['command']>,
  context: { state: object },
) {
  const command = commands.find((known) => known.usage === usage);
  if (!command) throw new FinalFailure('The skill has changed. Try the command again.');
  try {
    const allowed = command.changes ? context : readOnly(context);
    const caller = { ...asker, may: () => asker.seesAll };
    const answer: Partial<Answer> | undefined = await command.run(allowed, input, caller);
    if (typeof answer?.text !== 'function')
      throw new FinalFailure('A command must return { json, text: () => "its answer" }.');
    return { summary: answer.text(), data: { json: answer.json ?? null }, warnings: answer.warnings };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { summary: error.message, data: { isRefused: true } };
  }
}

export async function ownSkill({ skill: name, home, own, command }: Job): Promise<Skill> {
  const folder = folderOf(home, name);
  const { manifest, learned, run, commands } = await trapped(folder, async () =>
    checkExports(name, join(folder, SKILL_FILE), await importSkill(folder)),
  );
  if (own === 'manifest')
    return {
      ...defineSkill({ name }),
      load: async () => ({ run: async () => ({ summary: '', data: learned }) }),
    };

  return {
    ...manifest,
    owns: manifest.owns?.map((file) => placedFile(name, file)),
    load: async () => ({
      run: (context) =>
        trapped(folder, async (abort) => {
          const { guarded, resultOf, settled } = guard(manifest, context, abort);
          const result = await (command ? runOwnCommand(commands, command, guarded) : run(guarded));
          await settled();
          return resultOf(result);
        }),
    }),
  };
}
