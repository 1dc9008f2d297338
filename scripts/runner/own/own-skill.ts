// The owner's skill or command, made into a skill like any other. This is the inside of its process.

import { join } from 'node:path';
import { messageOf } from '../../../rules/errors.ts';
import { defineSkill } from '../../../skills/_kit/manifest.ts';
import type { Skill } from '../../../skills/_kit/skill.ts';
import { placedFile } from '../../../state/files/own-skills.ts';
import { FinalFailure, type Job } from '../job.ts';
import { runOwnCommand } from './check-commands.ts';
import { checkExports, ManifestError } from './check-manifest.ts';
import { folderOf, SKILL_FILE } from './folders.ts';
import { guard } from './guard.ts';
import { explain, importSkill } from './import-skill.ts';

/** Turns each way in which the owner's code could end the process into a failure that names its line. */
async function trapped<Result>(
  folder: string,
  work: (abort: (error: Error) => never) => Promise<Result>,
): Promise<Result> {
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
