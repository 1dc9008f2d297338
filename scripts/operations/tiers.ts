import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { covers, EVERY_TOOL, entryFor, HOW_TO_WRITE_AN_ID, isEntry, memberOf } from '../../rules/tiers.ts';
import { firstThree, quote, suggestion } from '../../rules/wording.ts';
import { readAudit } from '../../state/household/audit.ts';
import { ownerIdOf, readTiers, readTiersBytes, tiersPath } from '../../state/household/document.ts';
import { changeEntry } from '../../state/household/edit.ts';
import type { TiersDocument } from '../../state/household/parse.ts';
import { summaryOf, summaryText } from '../household/summary.ts';
import { findTool } from '../household/tools.ts';
import { type Audience, InputError, operation } from './operation.ts';

const WHOLE_DAYS = 'Give a whole number from 1 to 3650.';

/** What is valid in a document, but may not be meant. */
function doubtsAbout(rules: TiersDocument, ownerId: string | undefined): string[] {
  const anyone = memberOf(rules, 'telegram-', undefined);
  const listed = new Set([...rules.tiers.values()].flat());
  const unknown = [...listed].filter((tool) => tool !== EVERY_TOOL && !findTool(tool)).map(quote);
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

const lookingBack = z.object({ days: z._default(days, 7) });

export const summariseTiers = operation(lookingBack, async (session, { days }, { seesAll }) => {
  const now = session.clock();
  const zone = await session.zone(now);
  const rules = await readTiers(session);
  const json = summaryOf(rules, readAudit(session.home), days, now);
  const warnings = seesAll ? doubtsAbout(rules, ownerIdOf(session)) : [];
  return { json, text: () => summaryText(json, zone), warnings };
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

const change = z.object({ id: entry, tier: z.string().check(z.trim()) });

export const setTier = operation(change, async (session, { id, tier: typed }, audience) => {
  refuseOwn(id, audience);
  const { before, after } = await changeEntry(session, id, ({ tiers }) => {
    const names = [...tiers.keys()];
    const tier = tiers.has(typed) ? typed : names.find((name) => name.toLowerCase() === typed.toLowerCase());
    if (tier !== undefined) return tier;
    // One written from nothing could leave the owner out.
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
});

export const forgetTier = operation(z.object({ id: entry }), async (session, { id }, audience) => {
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
});
