// Who may call what, and when.
import { type Hours, isWithin } from './quiet-hours.ts';

export const OWNER_TIER = 'owner';
export const GUEST_TIER = 'guest';
export const EVERY_TOOL = '*';

/** Maps, so that "constructor" is a name like any other. */
export interface Tiers {
  sessions: ReadonlyMap<string, string>;
  default: string;
  tiers: ReadonlyMap<string, readonly string[]>;
  hours: ReadonlyMap<string, readonly Hours[]>;
}

/** A conversation, with the tier, tools and hours that apply to it. */
export interface Member {
  id: string;
  tier: string;
  tools: readonly string[];
  hours?: readonly Hours[];
  isOwner: boolean;
  /** No entry names this very id. */
  isStranger: boolean;
}

export interface Guarded {
  name: string;
  /** `owner`: nobody else, whatever their tier lists. `named`: "*" includes it only for the owner. */
  reach?: 'owner' | 'named';
  /** Its answer tells only what the caller gave it. Any other is the owner's private data. */
  isPublic?: boolean;
}

export interface Refusal {
  code: 'denied_tier' | 'denied_owner_only' | 'denied_hours' | 'denied_room' | 'denied_private';
  /** The sender or the room, whichever stood in the way. */
  member: Member;
}

export const LONGEST_ID = 128;
export const HOW_TO_WRITE_AN_ID = `Write it like telegram-100001 or mcp-claude, in up to ${LONGEST_ID} characters with no spaces.`;

export function isConversationId(id: string): boolean {
  return id.length <= LONGEST_ID && /^[^\s*\p{C}]+$/u.test(id);
}

/** A key with which people leave a remark in JSON. */
export function isComment(key: string): boolean {
  return /^(\/\/|#|[_$]+(comment|note|doc|description)|(comment|note|description)s?$)/i.test(key);
}

const isWellFormed = (entry: string) => entry === '*' || isConversationId(entry.replace(/\*$/, ''));

/** An id, or the start of some followed by "*". A miswritten Telegram id would match nobody, unnoticed. */
export function isEntry(entry: string): boolean {
  if (/^telegram[\p{Pd}_:]{0,2}[\d@]/iu.test(entry))
    return /^telegram--?\d/.test(entry) && isWellFormed(entry);
  return !/^-?\d+$|^@/.test(entry) && !isComment(entry) && isWellFormed(entry);
}

export function covers(entry: string, id: string): boolean {
  return entry.endsWith('*') ? id.startsWith(entry.slice(0, -1)) : entry === id;
}

/** The exact entry, or else the longest prefix. */
export function entryFor({ sessions }: Tiers, id: string): string | undefined {
  if (sessions.has(id)) return id;
  return [...sessions.keys()].filter((entry) => covers(entry, id)).sort((a, b) => b.length - a.length)[0];
}

/** Telegram numbers people upwards from 1, and groups downwards. */
export function isGroupId(id: string): boolean {
  return id.startsWith('telegram--');
}

/** These tiers apply while there is no household document. */
export function tiersWithout(ownerId: string | undefined): Tiers {
  return {
    sessions: new Map(ownerId ? [[ownerId, OWNER_TIER]] : []),
    default: GUEST_TIER,
    tiers: new Map([
      [OWNER_TIER, [EVERY_TOOL]],
      [GUEST_TIER, []],
    ]),
    hours: new Map(),
  };
}

/** `ownerId` is the private chat that Daybell delivers to. */
export function memberOf(tiers: Tiers, id: string, ownerId: string | undefined): Member {
  const entry = entryFor(tiers, id);
  const tier = (entry && tiers.sessions.get(entry)) ?? tiers.default;
  return {
    id,
    tier,
    tools: tiers.tiers.get(tier) ?? [],
    hours: tiers.hours.get(tier),
    isOwner: tier === OWNER_TIER || id === ownerId,
    isStranger: entry !== id && id !== ownerId,
  };
}

/** An agent's session `x` is `mcp-x`, unless it says what it is or the document has an entry for it. */
export function agentId(tiers: Tiers, session: string): string {
  const isComplete = /^(mcp|telegram)-/.test(session) || (entryFor(tiers, session) ?? '*') !== '*';
  return isComplete ? session : `mcp-${session}`;
}

/** Why the call may not run, if it may not. `zone` is the home zone. */
export function refusalOf(
  tool: Guarded,
  { sender, room }: { sender: Member; room?: Member },
  now: number,
  zone: string,
): Refusal | undefined {
  const lists = ({ tools }: Member) => tools.includes(tool.name) || tools.includes(EVERY_TOOL);
  const isNamedFor = ({ tools, isOwner }: Member) => isOwner || tools.includes(tool.name);
  const isClosed = ({ hours }: Member) => hours?.every((span) => !isWithin(span, now, zone));

  if (!lists(sender) || (tool.reach === 'named' && !isNamedFor(sender)))
    return { code: 'denied_tier', member: sender };
  if (tool.reach === 'owner' && !sender.isOwner) return { code: 'denied_owner_only', member: sender };
  if (isClosed(sender)) return { code: 'denied_hours', member: sender };
  if (!room) return undefined;
  if (!tool.isPublic) return { code: 'denied_private', member: sender };
  if (!lists(room)) return { code: 'denied_room', member: room };
  return isClosed(room) ? { code: 'denied_hours', member: room } : undefined;
}
