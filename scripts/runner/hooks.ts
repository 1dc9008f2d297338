// Calls what skills add to Daybell's own commands and pages.
import type { Hooks } from '../../skills/_kit/hooks.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { contextFor } from './command-context.ts';
import type { Session } from './session.ts';

type Rest<Name extends keyof Hooks> = Hooks[Name] extends (context: never, ...rest: infer Rest) => unknown
  ? Rest
  : never;
type Result<Name extends keyof Hooks> = Awaited<ReturnType<Hooks[Name]>>;

/** Undefined if the skill has no such hook. */
export async function callHook<Name extends keyof Hooks>(
  session: Session,
  { name: skill, hooks }: Skill,
  name: Name,
  ...rest: Rest<Name>
): Promise<Result<Name> | undefined> {
  const file = (await hooks?.[name]?.()) as { default(...values: unknown[]): Result<Name> } | undefined;
  return file?.default(await contextFor(session, skill), ...rest);
}

export async function callHooks<Name extends keyof Hooks>(
  session: Session,
  name: Name,
  ...rest: Rest<Name>
): Promise<Result<Name>[]> {
  const hooked = session.skills.filter(({ hooks }) => hooks?.[name]);
  return (await Promise.all(
    hooked.map((skill) => callHook(session, skill, name, ...rest)),
  )) as Result<Name>[];
}
