// Reads the text of household-tiers.json. What might be a mistake about who may do what is an error.
import { isSeq, type ParsedNode } from 'yaml';
import { UsageError } from '../../rules/errors.ts';
import type { Hours } from '../../rules/quiet-hours.ts';
import { GUEST_TIER, HOW_TO_WRITE_AN_ID, isComment, isEntry, type Tiers } from '../../rules/tiers.ts';
import { oneLine, quote, suggestion } from '../../rules/wording.ts';
import { hours as spanOfHours } from '../config/fields.ts';
import { LINE_BREAK } from '../read-file.ts';
import { type AuditRules, USUAL_AUDIT } from './audit.ts';
import { type Field, fieldsOf, JsonFault, parseJson, scalarOf } from './json-text.ts';

export interface TiersDocument extends Tiers {
  audit: AuditRules;
  /** Keys that mean nothing to Daybell. */
  ignored: string[];
}

const LONGEST_TIER_NAME = 64;
// Passing over such a key could let in someone whom it was meant to keep out.
const FORBIDDING_KEY = /deny|denied|block|ban|forbid|exclude|except|disable|zone/i;

type Fields = Map<string, Field>;

/** An object's fields, without those that are comments. It may be absent or null. */
function entriesOf(node: ParsedNode | undefined, example: string): Fields {
  if (!node || scalarOf(node) === null) return new Map();
  const fields = fieldsOf(node, `Expected an object here, such as ${example}.`);
  return new Map([...fields].filter(([name, { value }]) => !isComment(name) || isSeq(value)));
}

function unknownKeys(fields: Fields, known: readonly string[], mayIgnore: boolean): string[] {
  const unknown = [...fields].filter(([name]) => !known.includes(name) && !isComment(name));
  for (const [name, { key }] of unknown) {
    const hint = suggestion(name.toLowerCase(), known);
    if (hint || !mayIgnore || FORBIDDING_KEY.test(name))
      throw new JsonFault(key, `Unknown key ${quote(name)}.${hint} The keys here are: ${known.join(', ')}.`);
  }
  return unknown.map(([name]) => name);
}

function textOf(node: ParsedNode, expected: string): string {
  const value = scalarOf(node);
  if (typeof value !== 'string') throw new JsonFault(node, `Expected ${expected} here, in quotes.`);
  return value.trim();
}

function toolsOf(name: string, { key, value }: Field): string[] {
  if (!name || name.length > LONGEST_TIER_NAME || name !== oneLine(name))
    throw new JsonFault(
      key,
      `A tier's name is one line of up to ${LONGEST_TIER_NAME} characters. Rename it.`,
    );
  if (!isSeq(value)) throw new JsonFault(value, 'Expected a list of tools here, such as ["get_agenda"].');
  return value.items.map((tool) => {
    const toolName = textOf(tool, 'a tool’s name');
    if (!/^[!-]/.test(toolName)) return toolName;
    throw new JsonFault(tool, 'A tier cannot take a tool away. List only those that it allows.');
  });
}

function spanOf(node: ParsedNode): Hours {
  const typed = textOf(node, 'hours such as "08:00-21:00"');
  const toMidnight = typed.replace(/\b24:00$/, '00:00');
  const { data, error } = spanOfHours.safeParse(toMidnight);
  if (!data) throw new JsonFault(node, error.issues[0]?.message ?? '');
  if (toMidnight !== typed) return { ...data, to: '24:00' };
  if (data.from !== data.to) return data;
  throw new JsonFault(node, `${quote(typed)} could mean always or never. For always, write 00:00-24:00.`);
}

function spansOf({ value }: Field): Hours[] {
  const fields = entriesOf(value, '{"allow": "08:00-21:00"}');
  unknownKeys(fields, ['allow'], false);
  const allow = fields.get('allow')?.value;
  if (!allow) throw new JsonFault(value, '"allow" is missing here. Write {"allow": "08:00-21:00"}.');
  return (isSeq(allow) ? allow.items : [allow]).map(spanOf);
}

function auditOf(node: ParsedNode | undefined): { audit: AuditRules; ignored: string[] } {
  const fields = entriesOf(node, '{"enabled": true, "retention_days": 30}');
  const ignored = unknownKeys(fields, ['enabled', 'retention_days'], true).map((key) => `audit.${key}`);
  const [enabled, days] = [fields.get('enabled')?.value, fields.get('retention_days')?.value];
  const isEnabled = enabled ? scalarOf(enabled) : USUAL_AUDIT.isEnabled;
  if (typeof isEnabled !== 'boolean') throw new JsonFault(enabled, 'Write true or false, without quotes.');
  const retentionDays = days ? Number(String(scalarOf(days))) : USUAL_AUDIT.retentionDays;
  if (!Number.isInteger(retentionDays) || retentionDays < 1)
    throw new JsonFault(days, 'Write a whole number of days, 1 or more.');
  return { audit: { isEnabled, retentionDays }, ignored };
}

function documentOf(root: ParsedNode | null): TiersDocument {
  if (!root) throw new JsonFault(0, 'It is empty. Write the tiers in it, or delete it.');
  const top = entriesOf(root, '{"sessions": {}, "tiers": {}}');
  const ignored = unknownKeys(top, ['sessions', 'default', 'tiers', 'hours', 'audit'], true);
  if (!top.has('tiers')) throw new JsonFault(root, '"tiers" is missing. Add "tiers": {"owner": ["*"]}.');
  const mapped = <Value>(key: string, example: string, read: (name: string, field: Field) => Value) =>
    new Map([...entriesOf(top.get(key)?.value, example)].map(([name, field]) => [name, read(name, field)]));

  const tiers = mapped('tiers', '{"kid": ["get_agenda"]}', toolsOf);
  const tierAt = (node: ParsedNode) => {
    const name = textOf(node, 'a tier’s name');
    if (tiers.has(name)) return name;
    const hint = suggestion(name.toLowerCase(), [...tiers.keys()]);
    throw new JsonFault(
      node,
      `There is no tier ${quote(name)}.${hint} Add it under "tiers", or name another.`,
    );
  };
  const sessions = mapped('sessions', '{"telegram-100001": "owner"}', (id, { key, value }) => {
    if (isEntry(id)) return tierAt(value);
    throw new JsonFault(key, `${quote(id)} is not an id. ${HOW_TO_WRITE_AN_ID}`);
  });
  const hours = mapped('hours', '{"kid": {"allow": "08:00-21:00"}}', (_, field) => {
    tierAt(field.key);
    return spansOf(field);
  });
  const fallback = top.get('default')?.value;
  const { audit, ignored: inAudit } = auditOf(top.get('audit')?.value);
  const defaultTier = fallback ? tierAt(fallback) : GUEST_TIER;
  return { sessions, default: defaultTier, tiers, hours, audit, ignored: [...ignored, ...inAudit] };
}

export function parseTiers(path: string, text: string): TiersDocument {
  try {
    return documentOf(parseJson(text));
  } catch (error) {
    if (!(error instanceof JsonFault)) throw error;
    const line = text.slice(0, error.offset).split(LINE_BREAK).length;
    throw new UsageError(`${path}, line ${line}: ${error.message}`);
  }
}
