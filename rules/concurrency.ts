/** Like `Promise.all`, but it rejects only once all have settled, so that nothing is left running. */
export async function finishAll(work: readonly Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}

/** For work that starts a process or a request for each item, when there may be hundreds. */
export function forEachConcurrently<Item>(
  items: readonly Item[],
  work: (item: Item) => Promise<void>,
  limit = 4,
) {
  const queue = items.values();
  const workers = Array.from({ length: limit }, async () => {
    for (const item of queue) await work(item);
  });
  return finishAll(workers);
}
