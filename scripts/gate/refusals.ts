// What a caller is told when a call does not run.
import { OWNER_TIER, type Refusal } from '../../rules/tiers.ts';

export function refusalText({ code, member }: Refusal, tool: string): string {
  const { id, tier, hours = [], isOwner } = member;
  switch (code) {
    case 'denied_tier': {
      const remedy =
        isOwner && tier !== OWNER_TIER
          ? ` If you are the owner, put it in the tier "${OWNER_TIER}" from the command line.`
          : '';
      return `The tier "${tier}" may not use ${tool}. Your id is ${id}.${remedy}`;
    }
    case 'denied_owner_only':
      return `The tier "${tier}" may not use ${tool}, which is only for the owner.`;
    case 'denied_room':
      return `This group’s tier "${tier}" may not use ${tool}. The group’s id is ${id}.`;
    case 'denied_private':
      return `The tier "${tier}" may use ${tool}, but its answer is private and is never posted in a group. Ask in a private chat.`;
    case 'denied_hours': {
      const spans = hours.map(({ from, to }) => `${from}–${to}`).join(' and ');
      return `The tier "${tier}" may not use ${tool} now.${spans && ` Its hours are ${spans}, home time.`}`;
    }
  }
}

export const TOO_MANY = 'Too many requests. Try again in ten minutes.';

/** A caller who is not known to be the owner is told only this. */
export const CLOSED = {
  chat: 'Daybell cannot take requests at the moment.',
  mcp: 'Every call is refused, because Daybell’s configuration or household tiers cannot be read. The owner can see why with `daybell tiers`.',
};

export function closedForOwner(fault: string): string {
  return `Every chat and MCP call is refused until this is fixed:\n${fault}`;
}
