import type { Guarded } from '../../rules/tiers.ts';
import type { Operation } from '../operations/operation.ts';

export type Surface = 'chat' | 'mcp';

/** An operation as chat and MCP may call it. */
export interface Tool extends Guarded {
  description: string;
  load(): Promise<Operation>;
  /** The operation's inputs that a caller may give, with what each means. It refuses any other. */
  fields?: Record<string, string>;
  /** Inputs that the gate supplies, from the caller's id. */
  fixed?(id: string): object;
  /** `removes` when it ends or overwrites something. */
  writes?: 'adds' | 'removes';
  /** Without it, both. */
  only?: Surface;
  /** Its answers and errors quote what this other tool lists, so a caller without that one is told less. */
  quotes?: string;
  /** What such a caller is told, where "Done." could be untrue. */
  blindly?(json: unknown): { text: string; json: object } | undefined;
}
