// The host of the owner's skills is a program of its own, because it holds all of zod for them to use.
import { serveJob } from '../host.ts';
import type { RealImport } from './import-skill.ts';
import { ownSkill } from './own-skill.ts';
import { endWithParent } from './watch-parent.ts';

export function serveOwnSkill(realImport: RealImport): Promise<number> {
  endWithParent();
  return serveJob((job) => ownSkill(job, realImport), { isOwn: true });
}
