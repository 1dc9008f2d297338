import { messageOf, UsageError } from '../../rules/errors.ts';
import { pruneAudit } from '../../state/household/audit.ts';
import { readTiers } from '../../state/household/document.ts';
import type { Check } from './check.ts';

/** It also prunes the audit, which must not outlast its retention just because nobody calls. */
export const checkHousehold: Check = async (context) => {
  try {
    const { audit } = await readTiers(context);
    if (!context.dryRun) await pruneAudit(context.home, audit, context.now);
    return [];
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const text = `The household’s tiers cannot be read, so every chat and MCP call is refused.\n${messageOf(error)}`;
    return [{ id: 'tiers', subject: 'tiers', text, cleared: 'the household’s tiers can be read again.' }];
  }
};
