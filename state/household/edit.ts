// Changes one entry under "sessions", and leaves every other character of the document as it is.
import { isMap, type YAMLMap } from 'yaml';
import { UsageError } from '../../rules/errors.ts';
import { tiersWithout } from '../../rules/tiers.ts';
import { editText } from '../owner-files/edit.ts';
import { USUAL_AUDIT } from './audit.ts';
import { type Household, LARGEST_DOCUMENT, ownerIdOf, readTiersBytes, tiersPath } from './document.ts';
import { fieldsOf, parseJson, withField, withoutField } from './json-text.ts';
import { parseTiers, type TiersDocument } from './parse.ts';

/** The first document holds the rules that applied without one, so writing it locks nobody out. */
function firstDocument(household: Household): string {
  const rules = tiersWithout(ownerIdOf(household));
  const document = {
    sessions: Object.fromEntries(rules.sessions),
    default: rules.default,
    tiers: Object.fromEntries(rules.tiers),
    audit: { enabled: USUAL_AUDIT.isEnabled, retention_days: USUAL_AUDIT.retentionDays },
  };
  return `${JSON.stringify(document, null, 2).replace(/\[\s+("\*")\s+\]/, '[$1]')}\n`;
}

function withEntry(text: string, entry: string, tier: string | undefined): string {
  const root = parseJson(text) as YAMLMap.Parsed;
  const sessions = fieldsOf(root, '').get('sessions')?.value;
  const json = JSON.stringify(tier);
  if (!isMap(sessions)) return withField(text, root, 'sessions', `{${JSON.stringify(entry)}: ${json}}`);
  const field = fieldsOf(sessions, '').get(entry);
  return field && tier === undefined ? withoutField(text, field) : withField(text, sessions, entry, json);
}

/** `choose` sees the document under its lock, and gives the entry's tier, or undefined to remove it. */
export async function changeEntry(
  household: Household,
  entry: string,
  choose: (before: TiersDocument) => string | undefined,
): Promise<{ before: TiersDocument; after: TiersDocument }> {
  const path = tiersPath(household);
  // This refuses a document that config.yaml names but that is not there.
  readTiersBytes(household);
  let change!: { before: TiersDocument; after: TiersDocument };
  await editText(path, { limit: LARGEST_DOCUMENT, isDocument: true }, (text = firstDocument(household)) => {
    const before = parseTiers(path, text);
    const tier = choose(before);
    const changed = tier === before.sessions.get(entry) ? text : withEntry(text, entry, tier);
    change = { before, after: parseTiers(path, changed) };
    if (changed === text) return undefined;
    if (Buffer.byteLength(changed) > LARGEST_DOCUMENT)
      throw new UsageError(`${path} is full. Make room with \`daybell tiers forget\`.`);
    return changed;
  });
  return change;
}
