import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { covers, EVERY_TOOL, HOW_TO_WRITE_AN_ID, isEntry, memberOf } from '../../rules/tiers.ts';
import { DAY, HOUR } from '../../rules/time.ts';
import { count, firstThree, oneLine, quote, suggestion } from '../../rules/wording.ts';
import { type AuditEntry, readAudit } from '../../state/household/audit.ts';
import { ownerIdOf, readTiers, tiersPath } from '../../state/household/document.ts';
import { changeEntry } from '../../state/household/edit.ts';
import type { TiersDocument } from '../../state/household/parse.ts';
import { findTool } from '../household/tools.ts';
import { type Audience, InputError, operation, table } from './operation.ts';

const MOST_ROWS = 50;
const WHOLE_DAYS = 'Give a whole number from 1 to 3650.';

const REASONS = new Map([
  ['denied_tier', 'not in the tier'],
  ['denied_owner_only', 'only for the owner'],
  ['denied_hours', 'outside the hours'],
  ['denied_room', 'not in the group’s tier'],
  ['denied_private', 'private, asked in a group'],
  ['unknown_tool', 'no such tool'],
  ['tiers_unreadable', 'tiers unreadable'],
  ['rate_limited', 'too many; the rest went unlogged'],
]);

/** Refusals that are alike, counted. The most frequent come first. */
function tally(refusals: readonly AuditEntry[]) {
  const alike = new Map<string, Omit<AuditEntry, 'at'> & { count: number; last_at: string }>();
  for (const { at, ...kind } of refusals) {
    const key = JSON.stringify(kind);
    alike.set(key, { ...kind, count: (alike.get(key)?.count ?? 0) + 1, last_at: at });
  }
  return [...alike.values()].sort((a, b) => b.count - a.count);
}

function doubtsAbout(rules: TiersDocument): string[] {
  const { tiers, ignored } = rules;
  const anyone = memberOf(rules, 'telegram-', undefined);
  const unknown = [...new Set([...tiers.values()].flat())].filter(
    (tool) => tool !== EVERY_TOOL && !findTool(tool),
  );
  return [
    ...(anyone.tools.includes(EVERY_TOOL)
      ? [`Anyone who finds the bot is in the tier "${anyone.tier}", which has every tool.`]
      : []),
    ...(unknown.length > 0
      ? [`Daybell has no such tool, so this allows nothing: ${firstThree(unknown.map(quote))}.`]
      : []),
    ...(ignored.length > 0 ? [`This key is passed over: ${firstThree(ignored.map(quote))}.`] : []),
  ];
}

const days = z.coerce
  .number(WHOLE_DAYS)
  .check(z.multipleOf(1, WHOLE_DAYS), z.gte(1, WHOLE_DAYS), z.lte(3650, WHOLE_DAYS));

export const summariseTiers = operation(
  z.object({ days: z._default(days, 7) }),
  async (session, { days }) => {
    const now = session.clock();
    const zone = await session.zone(now);
    const rules = await readTiers(session);
    const since = now - Math.min(days, rules.audit.retentionDays) * DAY;
    const calls = readAudit(session.home).filter(
      ({ at }) => Date.parse(at) >= since && Date.parse(at) <= now + HOUR,
    );
    const refusals = calls.filter(({ decision }) => decision !== 'allowed');
    const blocked = tally(refusals);
    const tiers = [...rules.tiers].map(([name, tools]) => ({
      name,
      tools,
      hours: rules.hours.get(name)?.map(({ from, to }) => `${from}-${to}`) ?? null,
      sessions: [...rules.sessions].flatMap(([id, tier]) => (tier === name ? id : [])),
    }));

    const text = () => {
      const members = tiers.map(({ name, tools, hours, sessions }) => {
        const who =
          [...sessions, ...(name === rules.default ? ['everyone else'] : [])].join(', ') || 'nobody';
        const what = tools.includes(EVERY_TOOL) ? 'every tool' : oneLine(tools.join(', ')) || 'no tools';
        return `${name}: ${who}\n  ${what}${hours ? `; ${hours.join(', ') || 'never'}` : ''}`;
      });
      const rows = blocked
        .slice(0, MOST_ROWS)
        .map((row) =>
          [
            row.room ? `${row.session} in ${row.room}` : row.session,
            row.tier ?? 'unknown',
            row.tool ?? 'unknown',
            REASONS.get(row.decision) ?? row.decision,
            String(row.count),
            formatMoment(Date.parse(row.last_at), zone),
          ].map(oneLine),
        );
      return [
        ...(rules.exists
          ? []
          : ['There is no tiers document. `daybell tiers set <id> <tier>` starts one.', '']),
        ...members,
        '',
        ...(rules.audit.isEnabled ? [] : ['The audit is off, so calls are not being recorded.']),
        ...(days > rules.audit.retentionDays
          ? [`The audit keeps only ${count(rules.audit.retentionDays, 'day')}.`]
          : []),
        `In the last ${count(days, 'day')}: ${calls.length - refusals.length} allowed, ${refusals.length} refused.`,
        ...(rows.length > 0 ? [table([['Who', 'Tier', 'Tool', 'Why', 'Times', 'Last'], ...rows])] : []),
        ...(blocked.length > MOST_ROWS
          ? [`…and ${blocked.length - MOST_ROWS} more. --json has them all.`]
          : []),
      ].join('\n');
    };
    const json = {
      days,
      has_document: rules.exists,
      audit_enabled: rules.audit.isEnabled,
      default: rules.default,
      tiers,
      allowed: calls.length - refusals.length,
      refused: refusals.length,
      blocked,
    };
    return { json, text, warnings: doubtsAbout(rules) };
  },
);

const entry = z.string().check(z.trim(), z.refine(isEntry, `That is not an id. ${HOW_TO_WRITE_AN_ID}`));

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
    throw new UsageError(
      `There is no tier ${quote(typed)}.${suggestion(typed, names)} The tiers are ${names.join(', ')}. Add others under "tiers" in ${tiersPath(session)}.`,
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
