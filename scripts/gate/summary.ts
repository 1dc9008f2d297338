// What `daybell tiers` says: who is in which tier, and who was refused what.

import { formatMoment } from '../../rules/local-time.ts';
import { EVERY_TOOL } from '../../rules/tiers.ts';
import { DAY, HOUR } from '../../rules/time.ts';
import { count, oneLine, table } from '../../rules/wording.ts';
import type { AuditEntry } from '../../state/household/audit.ts';
import type { TiersDocument } from '../../state/household/parse.ts';

const MOST_ROWS = 50;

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

export function summaryOf(
  rules: TiersDocument & { exists: boolean },
  audit: readonly AuditEntry[],
  days: number,
  now: number,
) {
  const { isEnabled, retentionDays } = rules.audit;
  const since = now - Math.min(days, retentionDays) * DAY;
  const calls = audit.filter(({ at }) => Date.parse(at) >= since && Date.parse(at) <= now + HOUR);
  const refusals = calls.filter(({ decision }) => decision !== 'allowed');
  return {
    days,
    has_document: rules.exists,
    audit: { enabled: isEnabled, retention_days: retentionDays },
    default: rules.default,
    tiers: [...rules.tiers].map(([name, tools]) => ({
      name,
      tools,
      hours: rules.hours.get(name)?.map(({ from, to }) => `${from}-${to}`) ?? null,
      sessions: [...rules.sessions].flatMap(([id, tier]) => (tier === name ? id : [])),
    })),
    allowed: calls.length - refusals.length,
    refused: refusals.length,
    blocked: tally(refusals),
  };
}

type Summary = ReturnType<typeof summaryOf>;

function tierText({ name, tools, hours, sessions }: Summary['tiers'][number], isDefault: boolean): string {
  const who = [...sessions, ...(isDefault ? ['everyone else'] : [])].join(', ') || 'nobody';
  const what = tools.includes(EVERY_TOOL) ? 'every tool' : oneLine(tools.join(', ')) || 'no tools';
  return `${name}: ${who}\n  ${what}${hours ? `; ${hours.join(', ') || 'never'}` : ''}`;
}

function rowOf(row: Summary['blocked'][number], zone: string): string[] {
  const who = row.room ? `${row.session} in ${row.room}` : row.session;
  const why = REASONS.get(row.decision) ?? row.decision;
  const last = formatMoment(Date.parse(row.last_at), zone);
  return [who, row.tier ?? 'unknown', row.tool ?? 'unknown', why, String(row.count), last].map(oneLine);
}

export function summaryText(summary: Summary, zone: string): string {
  const { days, audit, tiers, allowed, refused, blocked } = summary;
  const rows = blocked.slice(0, MOST_ROWS).map((row) => rowOf(row, zone));
  return [
    !summary.has_document && 'There is no tiers document. `daybell tiers set <id> <tier>` starts one.\n',
    ...tiers.map((tier) => tierText(tier, tier.name === summary.default)),
    '',
    !audit.enabled && 'The audit is off, so calls are not being recorded.',
    days > audit.retention_days && `The audit keeps only ${count(audit.retention_days, 'day')}.`,
    `In the last ${count(days, 'day')}: ${allowed} allowed, ${refused} refused.`,
    rows.length > 0 && table([['Who', 'Tier', 'Tool', 'Why', 'Times', 'Last'], ...rows]),
    blocked.length > MOST_ROWS && `…and ${blocked.length - MOST_ROWS} more. --json has them all.`,
  ]
    .filter((line) => typeof line === 'string')
    .join('\n');
}
