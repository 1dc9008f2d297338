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
import { Flood, type Level } from './flood.ts';
import { type Offered, offered } from './offered.ts';
import { type Done, type Failed, perform } from './perform.ts';
import { CLOSED, closedForOwner, refusalText, TOO_MANY } from './refusals.ts';
import { allows, type Caller, type Standing, standingOf } from './standing.ts';
import type { Surface } from './tools.ts';

export type { Caller, Offered };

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
    const standing = await standingOf(this.#options, caller);
    const all = standing.tools.filter((tool) => isOn(tool, caller.surface));
    return { all: all.map(offered), allowed: all.filter((tool) => allows(standing, tool)).map(offered) };
  }

  /** The tools that the caller may use here and now. */
  async tools(caller: Caller): Promise<Offered[]> {
    return (await this.catalogue(caller)).allowed;
  }

  /** Why every call is refused, in words for this caller, if every call is. */
  async whyClosed(caller: Caller): Promise<string | undefined> {
    const standing = await standingOf(this.#options, caller);
    return standing.tiers ? undefined : standing.text;
  }

  /** Ask before any reply that follows no call, such as help. It counts towards a stranger's rate limit. */
  async mayAnswer(caller: Caller): Promise<boolean> {
    const standing = await standingOf(this.#options, caller);
    const level = standing.isStranger ? this.#flood.count(caller.sender, true, standing.now) : 'below';
    if (level === 'reached') await this.#audit(caller, standing, '', 'rate_limited', level);
    return level === 'below';
  }

  /**
   * Never rejects: whatever becomes of the call is an outcome, in words that the caller may read. The tool
   * takes `asOf` for now, but is allowed or refused by the real time.
   */
  async call(caller: Caller, name: string, input: object = {}, asOf?: number): Promise<Outcome> {
    const standing = await standingOf(this.#options, caller);
    const { tools } = standing;
    const tool = tools.find((known) => known.name === name && isOn(known, caller.surface));
    const refuse = (code: Decision, text: string) => this.#refuse(caller, standing, name, code, text);
    if (!standing.tiers) return refuse('tiers_unreadable', standing.text);

    const { sender, room, now, zone, isStranger } = standing;
    if (!tool) return refuse('unknown_tool', `The tier "${sender.tier}" has no tool ${quote(name)} here.`);
    const refusal = refusalOf(tool, standing, now, zone);
    if (refusal) return refuse(refusal.code, refusalText(refusal, name));
    // Whoever starts an MCP server is at the owner's machine, so only chat has strangers to slow down.
    const level =
      isStranger && caller.surface === 'chat' ? this.#flood.count(caller.sender, true, now) : 'below';
    await this.#audit(caller, standing, name, 'allowed', level);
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
        may: (other) =>
          allows(
            standing,
            tools.find((known) => known.name === other),
          ),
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
    standing: Standing,
    name: string,
    code: Decision,
    text: string,
  ): Promise<Refused> {
    const level = this.#flood.count(caller.sender, standing.isStranger, standing.now);
    await this.#audit(caller, standing, name, code, level);
    if (level === 'below' && !standing.tiers) this.#options.report?.(closedForOwner(standing.fault));
    return { outcome: 'refused', code, text, isSilent: level !== 'below' && standing.isStranger };
  }

  async #audit(
    caller: Caller,
    standing: Standing,
    name: string,
    decision: Decision,
    level: Level,
  ): Promise<void> {
    if (level === 'above') return;
    const { home, report } = this.#options;
    const { now, tiers } = standing;
    const sender = standing.tiers && standing.sender;
    const entry: AuditEntry = {
      at: iso(now),
      decision: level === 'below' ? decision : 'rate_limited',
      session: (sender?.id ?? caller.sender).slice(0, LONGEST_ID),
      tier: sender?.tier ?? null,
      // Any other name is text that the caller chose.
      tool: standing.tools.find((known) => known.name === name)?.name ?? null,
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
