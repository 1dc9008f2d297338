// Finds and reads household-tiers.json.
import { messageOf, UsageError } from '../../rules/errors.ts';
import { tiersWithout } from '../../rules/tiers.ts';
import type { Settings } from '../config/settings.ts';
import { resolveSource } from '../home.ts';
import { decode, MIB, readBytes } from '../read-file.ts';
import { USUAL_AUDIT } from './audit.ts';
import type { TiersDocument } from './parse.ts';

export const TIERS_FILE = 'household-tiers.json';
export const LARGEST_DOCUMENT = MIB / 4;

export interface Household {
  home: string;
  settings: Pick<Settings, 'household' | 'channels'>;
}

export function tiersPath({ home, settings }: Household): string {
  return resolveSource(home, settings.household?.tiers_file || TIERS_FILE);
}

/** The chat that Daybell delivers to, when that is one person's. */
export function ownerIdOf({ settings }: Household): string | undefined {
  const chat = settings.channels?.telegram?.chat_id ?? '';
  return /^\d+$/.test(chat) ? `telegram-${chat}` : undefined;
}

/** The document's bytes, or undefined if the household has none. */
export function readTiersBytes(household: Household): Buffer | undefined {
  const path = tiersPath(household);
  try {
    const bytes = readBytes(path, LARGEST_DOCUMENT);
    if (bytes) return bytes;
    if (household.settings.household?.tiers_file)
      throw new Error(`${path} is missing. Put it back, or change household.tiers_file in config.yaml.`);
    return undefined;
  } catch (error) {
    throw new UsageError(messageOf(error), { cause: error });
  }
}

// A server reads the file for every call, and parsing a large one takes far longer than reading it.
let last: { bytes: Buffer; document: TiersDocument } | undefined;

/** The rules as they are now. Throws, with the place and the remedy, if the document is in any doubt. */
export async function readTiers(household: Household): Promise<TiersDocument & { exists: boolean }> {
  const bytes = readTiersBytes(household);
  if (!bytes)
    return { ...tiersWithout(ownerIdOf(household)), audit: USUAL_AUDIT, ignored: [], exists: false };
  if (!last?.bytes.equals(bytes)) {
    const { parseTiers } = await import('./parse.ts');
    last = { bytes, document: parseTiers(tiersPath(household), decode(bytes)) };
  }
  return { ...last.document, exists: true };
}
