// Who the pet is follows from its salt alone.
import { hash } from 'node:crypto';

export const TIERS = [
  { tier: 'Common', percent: 50, species: ['moth', 'sparrow', 'fern-rat'] },
  { tier: 'Uncommon', percent: 30, species: ['fox', 'owl', 'capybara'] },
  { tier: 'Rare', percent: 15, species: ['verderer-stag'] },
  { tier: 'Legendary', percent: 5, species: ['grove-otter', 'the-hummbl'] },
] as const;

export type Species = (typeof TIERS)[number]['species'][number];

const TICKETS = TIERS.flatMap((tier) => Array.from({ length: tier.percent }, () => tier));

export function natureOf(salt: string): { id: string; species: Species; tier: string } {
  const digest = hash('sha256', Buffer.from(salt, 'hex'), 'buffer');
  const draw = <Item>(items: readonly Item[], offset: number) =>
    items[digest.readUIntBE(offset, 6) % items.length] as Item;
  const { tier, species } = draw(TICKETS, 0);
  return { id: digest.toString('hex', 12, 18), species: draw<Species>(species, 6), tier };
}
