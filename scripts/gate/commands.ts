import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { covers, EVERY_TOOL, entryFor, HOW_TO_WRITE_AN_ID, isEntry, memberOf } from '../../rules/tiers.ts';
import { firstThree, quote, suggestion } from '../../rules/wording.ts';
import { type Audience, type Command, command } from '../../skills/_kit/command.ts';
import { described, InputError } from '../../skills/_kit/inputs.ts';
import { readAudit } from '../../state/household/audit.ts';
import { ownerIdOf, readTiers, readTiersBytes, tiersPath } from '../../state/household/document.ts';
import { changeEntry } from '../../state/household/edit.ts';
import type { TiersDocument } from '../../state/household/parse.ts';
import { CATALOGUE } from '../commands/catalogue.ts';
import { firstWord, loadCommands } from '../commands/load.ts';
import { ownCommands } from '../commands/own.ts';
import type { Session } from '../runner/session.ts';
import { summaryOf, summaryText } from './summary.ts';
import type { HostedTool } from './tools.ts';

const WHOLE_DAYS = 'Give a whole number from 1 to 3650.';

/** What is valid in a document, but may not be meant. */
async function doubtsAbout(rules: TiersDocument, session: Session): Promise<string[]> {
  const ownerId = ownerIdOf(session);
  const known = await toolsByName(session);
  const anyone = memberOf(rules, 'telegram-', undefined);
  const listed = new Set([...rules.tiers.values()].flat());
  const unknown = [...listed].filter((tool) => tool !== EVERY_TOOL && !known.has(tool)).map(quote);
  return [
    anyone.tools.includes(EVERY_TOOL) &&
      `Anyone who finds the bot has the tier "${anyone.tier}", and every tool.`,
    ownerId &&
      !entryFor(rules, ownerId) &&
      `Your own chat has no entry. Run: daybell tiers set ${ownerId} owner`,
    unknown.length > 0 && `Daybell has no such tool, so this allows nothing: ${firstThree(unknown)}.`,
    rules.ignored.length > 0 && `This key is passed over: ${firstThree(rules.ignored.map(quote))}.`,
  ].filter((doubt) => typeof doubt === 'string');
}

const days = z.coerce
  .number(WHOLE_DAYS)
  .check(z.multipleOf(1, WHOLE_DAYS), z.gte(1, WHOLE_DAYS), z.lte(3650, WHOLE_DAYS));

export const summariseTiers = command({
  usage: 'tiers show [days]',
  isDefault: true,
  summary: 'show who is in which tier, and who was refused what in the last seven days',
  example: 'tiers 30',
  input: z.object({ days: described(z._default(days, 7), 'how many days to look back') }),
  tool: {
    name: 'household_tiers',
    reach: 'named',
    chat: { summary: 'who is in which tier, and who was refused what' },
  },
  async run(session: Session, { days }, { seesAll }) {
    const now = session.clock();
    const zone = await session.zone(now);
    const rules = await readTiers(session);
    const json = summaryOf(rules, readAudit(session.home), days, now);
    const warnings = seesAll ? await doubtsAbout(rules, session) : [];
    return { json, text: () => summaryText(json, zone), warnings };
  },
});

// A phone turns the "--" of a group's id into a dash.
const entry = z.string().check(
  z.trim(),
  z.overwrite((id) => id.replace(/(?<=^telegram)[—–]/, '--')),
  z.refine(isEntry, `That is not an id. ${HOW_TO_WRITE_AN_ID}`),
);

function refuseOwn(id: string, { id: own }: Audience): void {
  if (own !== undefined && covers(id, own))
    throw new InputError(
      'You cannot change an entry that covers your own id from here. Use the command line.',
    );
}

export const setTier = command({
  usage: 'tiers set <id> <tier>',
  summary: 'put a conversation, or all that start with a prefix and *, in a tier',
  example: 'tiers set telegram-200002 guest',
  changes: 'removes',
  input: z.object({ id: entry, tier: z.string().check(z.trim()) }),
  tool: { name: 'set_tier', isChatOnly: true, reach: 'owner', chat: { summary: 'put someone in a tier' } },
  async run(session: Session, { id, tier: typed }, audience) {
    refuseOwn(id, audience);
    const { before, after } = await changeEntry(session, id, ({ tiers }) => {
      const names = [...tiers.keys()];
      const tier = tiers.has(typed)
        ? typed
        : names.find((name) => name.toLowerCase() === typed.toLowerCase());
      if (tier !== undefined) return tier;
      // A tiers file written by hand from nothing could lock the owner out.
      const start = readTiersBytes(session) ? '' : `\nTo start that file, run: daybell tiers set ${id} guest`;
      throw new UsageError(
        `There is no tier ${quote(typed)}.${suggestion(typed, names)} The tiers are ${names.join(', ')}. Add others under "tiers" in ${tiersPath(session)}.${start}`,
      );
    });
    const tier = after.sessions.get(id);
    return {
      json: { id, tier, previous: before.sessions.get(id) ?? null },
      text: () => `${id} is in the tier "${tier}".`,
    };
  },
});

export const forgetTier = command({
  usage: 'tiers forget <id>',
  summary: 'remove a conversation’s entry',
  example: 'tiers forget telegram-200002',
  changes: 'removes',
  input: z.object({ id: entry }),
  tool: { name: 'forget_tier', isChatOnly: true, reach: 'owner', chat: { summary: 'remove their entry' } },
  async run(session: Session, { id }, audience) {
    refuseOwn(id, audience);
    const { before, after } = await changeEntry(session, id, ({ sessions }) => {
      if (sessions.has(id)) return undefined;
      throw new UsageError(
        `There is no entry ${quote(id)}.${suggestion(id, [...sessions.keys()])} See \`daybell tiers\`.`,
      );
    });
    const { tier } = memberOf(after, id, ownerIdOf(session));
    return {
      json: { id, tier, previous: before.sessions.get(id) },
      text: () => `Forgot ${id}, which now falls in the tier "${tier}".`,
    };
  },
});

export const summary = 'see who was refused what, and set who may call what';
const commands = [summariseTiers, setTier, forgetTier];
export default commands;

let builtIn: Promise<Command<Session>[]> | undefined;

/** Every command that chat and MCP can reach: those that declare a tool, and no others. The first to take a name keeps it. */
export async function toolsByName(session?: Session): Promise<Map<string, HostedTool>> {
  builtIn ??= loadCommands(CATALOGUE);
  const own = session
    ? ownCommands(session).filter((command) => !Object.hasOwn(CATALOGUE, firstWord(command)))
    : [];
  const tools = new Map<string, HostedTool>();
  for (const command of [...(await builtIn), ...commands, ...own])
    if (command.tool) tools.getOrInsert(command.tool.name, { ...command.tool, command });
  return tools;
}
