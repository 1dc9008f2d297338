// Who a caller is to the household, by the configuration and the tiers as they are at this moment.

import { messageOf } from '../../rules/errors.ts';
import { agentId, isGroupId, type Member, memberOf, refusalOf } from '../../rules/tiers.ts';
import type { Tool } from '../../skills/_kit/command.ts';
import { ownerIdOf, readTiers } from '../../state/household/document.ts';
import type { TiersDocument } from '../../state/household/parse.ts';
import { openSession, type SessionOptions } from '../runner/session.ts';
import { allTools } from './commands.ts';
import { CLOSED, closedForOwner } from './refusals.ts';
import type { HostedTool, Surface } from './tools.ts';

export interface Caller {
  surface: Surface;
  /** `telegram-<user id>`, or the value of `--session`. */
  sender: string;
  /** `telegram-<chat id>`, in a group. */
  room?: string;
}

/** Without `tiers`, every call is refused: `fault` says why, and `text` is what this caller may be told. */
export type Standing = { now: number; isStranger: boolean; tools: HostedTool[] } & (
  | { tiers: TiersDocument; sender: Member; room?: Member; zone: string }
  | { tiers?: undefined; fault: string; text: string }
);

export function allows(standing: Standing, tool: Tool | undefined): boolean {
  return !!tool && !!standing.tiers && !refusalOf(tool, standing, standing.now, standing.zone);
}

export async function standingOf(
  options: Omit<SessionOptions, 'mode'>,
  { surface, sender: named, room: roomId }: Caller,
): Promise<Standing> {
  const now = options.clock();
  let ownerId: string | undefined;
  try {
    const session = await openSession({ ...options, mode: 'preview' });
    ownerId = ownerIdOf(session);
    const tiers = await readTiers(session);
    const sender = memberOf(tiers, surface === 'mcp' ? agentId(tiers, named) : named, ownerId);
    // An agent that serves a group writes its answers there.
    const room = roomId ? memberOf(tiers, roomId, ownerId) : isGroupId(named) ? sender : undefined;
    const zone = (await session.itinerary()).home;
    return { now, isStranger: sender.isStranger, tools: await allTools(session), tiers, sender, room, zone };
  } catch (error) {
    const fault = messageOf(error);
    const isOwner = named === ownerId;
    return {
      now,
      isStranger: !isOwner,
      tools: await allTools(),
      fault,
      text: isOwner && !roomId ? closedForOwner(fault) : CLOSED[surface],
    };
  }
}
