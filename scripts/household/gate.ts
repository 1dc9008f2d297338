// The one way from chat and MCP to the operations. It reads the tiers afresh for each call, refuses
// before anything runs, and writes the audit.
import { messageOf } from '../../rules/errors.ts';
import { agentId, EVERY_TOOL, isGroupId, type Member, memberOf, refusalOf } from '../../rules/tiers.ts';
import { HOUR, iso } from '../../rules/time.ts';
import { quote } from '../../rules/wording.ts';
import { type AuditEntry, appendAudit, pruneAudit } from '../../state/household/audit.ts';
import { ownerIdOf, readTiers } from '../../state/household/document.ts';
import type { TiersDocument } from '../../state/household/parse.ts';
import { openSession, type SessionOptions } from '../session.ts';
import { Flood } from './flood.ts';
import { type Done, type Failed, perform } from './perform.ts';
import { CLOSED, closedForOwner, refusalText, TOO_MANY } from './refusals.ts';
import type { Surface, Tool } from './tool.ts';
import { findTool, TOOLS } from './tools.ts';

export interface Caller {
  surface: Surface;
  /** `telegram-<user id>`, or the value of `--session`. */
  sender: string;
  /** `telegram-<chat id>`, in a group. */
  room?: string;
}

export interface Refused {
  outcome: 'refused';
  code: Decision;
  text: string;
  /** The caller is past the rate limit, so chat sends nothing. */
  isSilent: boolean;
}

export type Outcome = Done | Failed | Refused;

type Decision =
  | 'allowed'
  | NonNullable<ReturnType<typeof refusalOf>>['code']
  | 'unknown_tool'
  | 'tiers_unreadable'
  | 'rate_limited';

export interface GateOptions extends Omit<SessionOptions, 'mode'> {
  /** Tells the owner's own log what a caller may not be told. */
  report?(fault: string): void;
}

/** Where a caller stands at one moment. */
type Standing = { now: number; isStranger: boolean } & (
  | { tiers: TiersDocument; sender: Member; room?: Member; zone: string }
  | { tiers?: undefined; fault: string; text: string }
);

const isOn = (tool: Tool, surface: Surface) => (tool.only ?? surface) === surface;

function allows(standing: Standing, tool: Tool | undefined): boolean {
  return !!tool && !!standing.tiers && !refusalOf(tool, standing, standing.now, standing.zone);
}

/** Make one for the life of the process: it holds the rate limits. */
export class Gate {
  readonly #options: GateOptions;
  readonly #flood = new Flood();
  #prunedAt = -Infinity;

  constructor(options: GateOptions) {
    this.#options = options;
  }

  /** The tools that the caller may use here and now. */
  async tools(caller: Caller): Promise<Tool[]> {
    const standing = await this.#standingOf(caller);
    return TOOLS.filter((tool) => isOn(tool, caller.surface) && allows(standing, tool));
  }

  /** Why every call is refused, in words for this caller, if every call is. */
  async whyClosed(caller: Caller): Promise<string | undefined> {
    const standing = await this.#standingOf(caller);
    return standing.tiers ? undefined : standing.text;
  }

  /** Ask before any reply that follows no call, such as help. It counts towards a stranger's rate limit. */
  async mayAnswer(caller: Caller): Promise<boolean> {
    const { isStranger, now } = await this.#standingOf(caller);
    return !isStranger || this.#flood.count(caller.sender, true, now) === 'below';
  }

  /** Never rejects: whatever becomes of the call is an outcome, in words that the caller may read. */
  async call(caller: Caller, name: string, input: object = {}): Promise<Outcome> {
    const standing = await this.#standingOf(caller);
    const tool = TOOLS.find((known) => known.name === name && isOn(known, caller.surface));
    const refuse = (code: Decision, text: string) => this.#refuse(caller, standing, name, code, text);
    if (!standing.tiers) return refuse('tiers_unreadable', standing.text);

    const { sender, room, now, zone, isStranger } = standing;
    if (!tool) return refuse('unknown_tool', `The tier "${sender.tier}" has no tool ${quote(name)} here.`);
    const refusal = refusalOf(tool, standing, now, zone);
    if (refusal) return refuse(refusal.code, refusalText(refusal, name));
    // Whoever starts an MCP server is at the owner's machine, so only chat has strangers to slow down.
    const level =
      isStranger && caller.surface === 'chat' ? this.#flood.count(caller.sender, true, now) : 'below';
    if (level !== 'above')
      await this.#audit(caller, standing, name, level === 'below' ? 'allowed' : 'rate_limited');
    if (level !== 'below')
      return { outcome: 'refused', code: 'rate_limited', text: TOO_MANY, isSilent: level === 'above' };

    try {
      const session = await openSession({ ...this.#options, mode: tool.writes ? 'write' : 'preview' });
      return await perform(session, tool, input, {
        id: sender.id,
        seesAll: sender.isOwner && sender.tools.includes(EVERY_TOOL) && !room,
        may: (other) => allows(standing, findTool(other)),
      });
    } catch (error) {
      this.#options.report?.(messageOf(error));
      return { outcome: 'failed', text: CLOSED[caller.surface], isUsage: false };
    }
  }

  async #standingOf({ surface, sender: named, room: roomId }: Caller): Promise<Standing> {
    const now = this.#options.clock();
    let ownerId: string | undefined;
    try {
      const session = await openSession({ ...this.#options, mode: 'preview' });
      ownerId = ownerIdOf(session);
      const tiers = await readTiers(session);
      const sender = memberOf(tiers, surface === 'mcp' ? agentId(tiers, named) : named, ownerId);
      // An agent that serves a group writes its answers there.
      const room = roomId ? memberOf(tiers, roomId, ownerId) : isGroupId(named) ? sender : undefined;
      const zone = (await session.itinerary()).home;
      return { now, isStranger: sender.isStranger, tiers, sender, room, zone };
    } catch (error) {
      const fault = messageOf(error);
      const isOwner = named === ownerId;
      return {
        now,
        isStranger: !isOwner,
        fault,
        text: isOwner && !roomId ? closedForOwner(fault) : CLOSED[surface],
      };
    }
  }

  async #refuse(
    caller: Caller,
    standing: Standing,
    name: string,
    code: Decision,
    text: string,
  ): Promise<Refused> {
    const level = this.#flood.count(caller.sender, standing.isStranger, standing.now);
    if (level !== 'above')
      await this.#audit(caller, standing, name, level === 'below' ? code : 'rate_limited');
    if (level === 'below' && !standing.tiers) this.#options.report?.(closedForOwner(standing.fault));
    return { outcome: 'refused', code, text, isSilent: level !== 'below' && standing.isStranger };
  }

  async #audit(caller: Caller, standing: Standing, name: string, decision: Decision): Promise<void> {
    const { home, report } = this.#options;
    const { now, tiers } = standing;
    const sender = standing.tiers && standing.sender;
    const entry: AuditEntry = {
      at: iso(now),
      decision,
      session: sender?.id ?? caller.sender,
      tier: sender?.tier ?? null,
      // Any other name is text that the caller chose.
      tool: findTool(name)?.name ?? null,
      room: caller.room,
    };
    try {
      if (tiers && Math.abs(now - this.#prunedAt) >= HOUR) {
        this.#prunedAt = now;
        await pruneAudit(home, tiers.audit, now);
      }
      if (tiers?.audit.isEnabled !== false) await appendAudit(home, entry, (id) => !!tiers?.sessions.has(id));
    } catch (error) {
      // A full disk must not also stop the owner asking what is wrong.
      report?.(`The audit could not be written: ${messageOf(error)}`);
    }
  }
}
