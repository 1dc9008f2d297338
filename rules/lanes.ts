/** For work that starts a process or a request for each item, when there may be hundreds. */
export async function aFewAtOnce<Item>(items: readonly Item[], work: (item: Item) => Promise<void>, few = 4) {
  const queue = items.values();
  const lanes = Array.from({ length: few }, async () => {
    for (const item of queue) await work(item);
  });
  // Nothing may be left running when an error ends it.
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}
