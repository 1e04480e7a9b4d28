const MAX_ITEMS = 40;
const MAX_DEPTH = 7;
const MAX_PARTS = 1500;
const MAX_TEXT = 1000;

/** A copy of `value` that JSON can hold, with what is too long or too deep cut short. */
export function abridge(value: unknown): unknown {
  let parts = 0;
  const copy = (part: unknown, depth: number): unknown => {
    parts++;
    if (typeof part === 'function') return 'a function';
    if (typeof part === 'string')
      return part.length > MAX_TEXT ? `${part.slice(0, MAX_TEXT)}…` : part;
    if (typeof part === 'symbol' || typeof part === 'bigint') return String(part);
    if (typeof part !== 'object' || part === null) return part ?? null;
    if (depth === MAX_DEPTH || (parts > MAX_PARTS && depth > 2)) return '…';
    if (part instanceof Map) return copy(Object.fromEntries(part), depth);
    if (Symbol.iterator in part) {
      // To read an iterator would use it up.
      if ('next' in part) return 'an iterator';
      const items = Array.isArray(part) ? part : [...(part as Iterable<unknown>)];
      const shown = items.slice(0, MAX_ITEMS).map((item) => copy(item, depth + 1));
      return items.length > MAX_ITEMS ? [...shown, `… ${items.length - MAX_ITEMS} more`] : shown;
    }
    const entries = Object.entries(part).slice(0, 2 * MAX_ITEMS);
    return Object.fromEntries(entries.map(([key, item]) => [key, copy(item, depth + 1)]));
  };
  return copy(value, 0);
}
