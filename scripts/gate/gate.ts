// The one way from chat and MCP to the commands. It reads the tiers afresh for each call, refuses
// before anything runs, and writes the audit.

import { messageOf } from '../../rules/errors.ts';
import { EVERY_TOOL, LONGEST_ID, type Refusal, refusalOf } from '../../rules/tiers.ts';
import { HOUR, iso } from '../../rules/time.ts';
import { quote } from '../../rules/wording.ts';
import type { Tool } from '../../skills/_kit/command.ts';
import { type AuditEntry, appendAudit, pruneAudit } from '../../state/household/audit.ts';
import { logOwnerCommand } from '../runner/command-context.ts';
import { openSession, type SessionOptions } from '../runner/session.ts';
import { allows, type Caller, type Rights, rightsOf } from './caller.ts';
import { Flood, type Level } from './flood.ts';
import { type Done, type Failed, perform } from './perform.ts';
import { CLOSED, closedForOwner, refusalText, TOO_MANY } from './refusals.ts';
import { type Offered, offered, type Surface } from './tools.ts';

export type { Caller };

export interface Refused {
  outcome: 'refused';
  code: Decision;
  text: string;
  /** The caller is past the rate limit, so chat sends nothing. */
  isSilent: boolean;
}

export type Outcome = Done | Failed | Refused;

type Decision = 'allowed' | Refusal['code'] | 'unknown_tool' | 'tiers_unreadable' | 'rate_limited';

export interface GateOptions extends Omit<SessionOptions, 'mode'> {
  /** Tells the owner's own log what a caller may not be told. */
  report?(fault: string): void;
}

const isOn = ({ isChatOnly }: Tool, surface: Surface) => surface === 'chat' || !isChatOnly;

/** Make one for the life of the process: it holds the rate limits. */
export class Gate {
  readonly #options: GateOptions;
  readonly #flood = new Flood();
  #prunedAt = -Infinity;

  constructor(options: GateOptions) {
    this.#options = options;
  }

  /** `all` lets chat tell a command that is refused from one that does not exist. */
  async catalogue(caller: Caller): Promise<{ all: Offered[]; allowed: Offered[] }> {
    const rights = await rightsOf(this.#options, caller);
    const all = [...rights.tools.values()].filter((tool) => isOn(tool, caller.surface));
    return { all: all.map(offered), allowed: all.filter((tool) => allows(rights, tool)).map(offered) };
  }

  /** The tools that the caller may use here and now. */
  async tools(caller: Caller): Promise<Offered[]> {
    return (await this.catalogue(caller)).allowed;
  }

  /** Why every call is refused, in words for this caller, if every call is. */
  async whyClosed(caller: Caller): Promise<string | undefined> {
    const rights = await rightsOf(this.#options, caller);
    return rights.tiers ? undefined : rights.text;
  }

  /** Ask before any reply that follows no call, such as help. It counts towards a stranger's rate limit. */
  async mayAnswer(caller: Caller): Promise<boolean> {
    const rights = await rightsOf(this.#options, caller);
    const level = rights.isStranger ? this.#flood.count(caller.sender, true, rights.now) : 'below';
    if (level === 'reached') await this.#audit(caller, rights, '', 'rate_limited', level);
    return level === 'below';
  }

  /**
   * Never rejects: whatever becomes of the call is an outcome, in words that the caller may read. The tool
   * takes `asOf` for now, but is allowed or refused by the real time.
   */
  async call(caller: Caller, name: string, input: object = {}, asOf?: number): Promise<Outcome> {
    const rights = await rightsOf(this.#options, caller);
    const tool = rights.tools.get(name);
    const refuse = (code: Decision, text: string) => this.#refuse(caller, rights, name, code, text);
    if (!rights.tiers) return refuse('tiers_unreadable', rights.text);

    const { sender, room, now, zone, isStranger } = rights;
    if (!tool || !isOn(tool, caller.surface))
      return refuse('unknown_tool', `The tier "${sender.tier}" has no tool ${quote(name)} here.`);
    const refusal = refusalOf(tool, rights, now, zone);
    if (refusal) return refuse(refusal.code, refusalText(refusal, name));
    // Whoever starts an MCP server is at the owner's machine, so only chat has strangers to slow down.
    const level =
      isStranger && caller.surface === 'chat' ? this.#flood.count(caller.sender, true, now) : 'below';
    await this.#audit(caller, rights, name, 'allowed', level);
    if (level !== 'below')
      return { outcome: 'refused', code: 'rate_limited', text: TOO_MANY, isSilent: level === 'above' };

    const { report } = this.#options;
    try {
      const session = await openSession({
        ...this.#options,
        mode: tool.command.changes ? 'write' : 'preview',
      });
      const asked = asOf === undefined ? session : { ...session, clock: () => asOf };
      const result = await perform(asked, tool, input, {
        id: sender.id,
        seesAll: sender.isOwner && sender.tools.includes(EVERY_TOOL) && !room,
        may: (other) => allows(rights, rights.tools.get(other)),
      });
      if (tool.command.changes && result.outcome === 'done')
        await logOwnerCommand(session, `${name} (${caller.surface})`, result.subject).catch((error) =>
          report?.(messageOf(error)),
        );
      return result;
    } catch (error) {
      report?.(messageOf(error));
      return { outcome: 'failed', text: CLOSED[caller.surface], isUsage: false };
    }
  }

  async #refuse(
    caller: Caller,
    rights: Rights,
    name: string,
    code: Decision,
    text: string,
  ): Promise<Refused> {
    const level = this.#flood.count(caller.sender, rights.isStranger, rights.now);
    await this.#audit(caller, rights, name, code, level);
    if (level === 'below' && !rights.tiers) this.#options.report?.(closedForOwner(rights.fault));
    return { outcome: 'refused', code, text, isSilent: level !== 'below' && rights.isStranger };
  }

  async #audit(
    caller: Caller,
    rights: Rights,
    name: string,
    decision: Decision,
    level: Level,
  ): Promise<void> {
    if (level === 'above') return;
    const { home, report } = this.#options;
    const { now, tiers } = rights;
    const sender = rights.tiers && rights.sender;
    const entry: AuditEntry = {
      at: iso(now),
      decision: level === 'below' ? decision : 'rate_limited',
      session: (sender?.id ?? caller.sender).slice(0, LONGEST_ID),
      tier: sender?.tier ?? null,
      // Any other name is text that the caller chose.
      tool: rights.tools.has(name) ? name : null,
      room: caller.room?.slice(0, LONGEST_ID),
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
