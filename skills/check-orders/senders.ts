// Who a mail is from, as far as orders go.

// Many shops send from each of these, and number their orders alike.
const SHARED = /^(shopifyemail|shopify|squarespace|wixstores|bigcartel|gmail|outlook|yahoo|icloud)\./;

/** The domain that a shop's addresses have in common: ship@mail.shop.co.uk is shop.co.uk. */
export function senderOf(address: string): string {
  const host = address.split('@').at(-1) ?? '';
  const domain = /[^.]+\.(?:(?:com?|org|net|ne|or)\.[a-z]{2}|[^.]+)$/.exec(host)?.[0] ?? host;
  return SHARED.test(domain) ? address : domain;
}

/** An entry is an address, or a domain, which takes in its subdomains. */
export function isListed(address: string, entries: readonly string[]): boolean {
  const lower = address.toLowerCase();
  return entries
    .map((entry) => entry.replace(/^@/, ''))
    .some((name) =>
      name.includes('@') ? lower === name : lower.endsWith(`@${name}`) || lower.endsWith(`.${name}`),
    );
}
