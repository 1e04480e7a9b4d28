/** `items`, gathered by key, in the order in which each key first appears. */
export function groups<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[][] {
  const found = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!found.get(key)?.push(item)) found.set(key, [item]);
  }
  return [...found.values()];
}
