import type { Problem } from '../../state/files/health.ts';
import type { Context } from '../_kit/skill.ts';
import type { heartbeat } from './manifest.ts';

/** A problem clears only when nothing is found about its subject, which is its id unless it names another. */
export type Finding = Pick<Problem, 'id' | 'text' | 'cleared'> & { subject?: string };

/** Returns what is wrong now. `open` holds the problems known before this run. */
export type Check = (context: Context<typeof heartbeat>, open: readonly Problem[]) => Promise<Finding[]>;
