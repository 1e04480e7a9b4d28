/** A record with the same keys, and each value changed by a function. */
export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  change: (value: T, name: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([name, v]) => [name, change(v, name)]));
}
