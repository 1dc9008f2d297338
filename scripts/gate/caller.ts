// Looks up what a caller may do, from the configuration and the tiers as they are at this moment.

import { messageOf } from '../../rules/errors.ts';
import { agentId, isGroupId, type Member, memberOf, refusalOf } from '../../rules/tiers.ts';
import type { Tool } from '../../skills/_kit/command.ts';
import { ownerIdOf, readTiers } from '../../state/household/document.ts';
import type { TiersDocument } from '../../state/household/parse.ts';
import { openSession, type SessionOptions } from '../runner/session.ts';
import { toolsByName } from './commands.ts';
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
export type Rights = { now: number; isStranger: boolean; tools: Map<string, HostedTool> } & (
  | { tiers: TiersDocument; sender: Member; room?: Member; zone: string }
  | { tiers?: undefined; fault: string; text: string }
);

export function allows(rights: Rights, tool: Tool | undefined): boolean {
  return !!tool && !!rights.tiers && !refusalOf(tool, rights, rights.now, rights.zone);
}

export async function rightsOf(
  options: Omit<SessionOptions, 'mode'>,
  { surface, sender: named, room: roomId }: Caller,
): Promise<Rights> {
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
    return {
      now,
      isStranger: sender.isStranger,
      tools: await toolsByName(session),
      tiers,
      sender,
      room,
      zone,
    };
  } catch (error) {
    const fault = messageOf(error);
    const isOwner = named === ownerId;
    return {
      now,
      isStranger: !isOwner,
      tools: await toolsByName(),
      fault,
      text: isOwner && !roomId ? closedForOwner(fault) : CLOSED[surface],
    };
  }
}
