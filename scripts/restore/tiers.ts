import { type Household, readTiers, TIERS_FILE } from '../../state/household/document.ts';

export const TIERS_KEPT = `${TIERS_FILE} was left as it is, since the backup’s could let in someone who has been removed. To take that one, move this one away and restore again.`;
export const TIERS_RESTORED = `${TIERS_FILE} is as it was in the backup. Check that it still says who may call what.`;

export async function hasUsableTiers(household: Household): Promise<boolean> {
  return readTiers(household).then(
    ({ exists }) => exists,
    () => false,
  );
}
