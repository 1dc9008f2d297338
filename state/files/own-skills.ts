import * as z from 'zod/mini';
import { defineFile, type StateFile } from '../state-file.ts';

function learned() {
  const zone = z.optional(z.string());
  const field = z.object({
    name: z.string(),
    type: z.string(),
    isRequired: z.boolean(),
    help: z.optional(z.string()),
    value: z.optional(z.string()),
  });
  const command = z.object({
    usage: z.string(),
    summary: z.string(),
    example: z.optional(z.string()),
    isDefault: z.optional(z.boolean()),
    changes: z.optional(z.enum(['adds', 'removes'])),
    tool: z.optional(z.looseObject({ name: z.string() })),
    fields: z.array(field),
  });
  const manifest = z.object({
    ownCommands: z.optional(z.array(command)),
    schedule: z.optional(
      z.union([
        z.object({ at: z.string(), owedUntil: z.optional(z.string()), zone }),
        z.object({ cron: z.string(), zone }),
        z.object({ everyMinutes: z.number() }),
      ]),
    ),
    timeLimit: z.number(),
    reportsInBrief: z.optional(z.boolean()),
    feedsBrief: z.boolean(),
    files: z.array(
      z.object({ name: z.string(), holds: z.string(), version: z.number(), empty: z.unknown() }),
    ),
  });
  return z.object({
    /** Daybell's version, and the sizes and times of the skill's code. */
    stamp: z.string(),
    manifest: z.optional(manifest),
    fault: z.optional(z.string()),
  });
}
export type Learned = z.output<ReturnType<typeof learned>>;
export type LearnedManifest = NonNullable<Learned['manifest']>;
export type OwnCommand = NonNullable<LearnedManifest['ownCommands']>[number];
export type OwnFile = LearnedManifest['files'][number];

export const ownSkills = defineFile({
  name: 'own-skills.json',
  holds: 'What each of the owner’s skills declared when it was last loaded, or why it could not be',
  version: 1,
  backup: 'never',
  schema: z.lazy(() => z.object({ skills: z.record(z.string(), learned()) })),
  empty: { skills: {} },
});

/** The folder in the home with the owner's skills, and the one in state/ with their files. */
export const OWN_FOLDER = 'skills';

export function placedFile<File extends Pick<StateFile, 'name'>>(skill: string, file: File): File {
  return { ...file, name: `${OWN_FOLDER}/${skill}/${file.name}` };
}

/** Gives the files of an owner's skill as they look without its code: any object of the right version is sound. */
export function storedFilesOf({ name, files }: { name: string; files: readonly OwnFile[] }): StateFile[] {
  return files.map((file) => ({ ...placedFile(name, file), schema: z.record(z.string(), z.unknown()) }));
}
