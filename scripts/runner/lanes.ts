const LANES = 4;

/** For work that starts a process for each item, when there may be a hundred. */
export async function aFewAtOnce<Item>(items: readonly Item[], work: (item: Item) => Promise<void>) {
  const queue = items.values();
  const lanes = Array.from({ length: LANES }, async () => {
    for (const item of queue) await work(item);
  });
  // Nothing may be left running when an error ends it.
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}
