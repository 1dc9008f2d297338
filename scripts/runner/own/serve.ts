// The inside of the process that hosts one of the owner's skills.
import { serveJob } from '../host.ts';
import { ownSkill } from './own-skill.ts';
import { endWithParent } from './watch-parent.ts';

export function serveOwnSkill(): Promise<number> {
  endWithParent();
  return serveJob(ownSkill, { isOwn: true });
}
