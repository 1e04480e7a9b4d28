/** Two ways to keep learning quick and a saved library small. */

/** At most `most` of `items`, evenly spaced. */
export function thinned<T>(items: readonly T[], most: number): readonly T[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, i) => items[Math.floor((i * items.length) / most)]);
}

/** A number with few enough digits to be saved compactly. */
export const rounded = (value: number): number => +value.toPrecision(5) || 0;
