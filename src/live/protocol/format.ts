/** Any value in a few words, for a person. */
export function formatValue(value: unknown, depth = 0): string {
  if (typeof value === 'number') return formatNumber(value);
  if (value === null || value === undefined) return 'none';
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object') return (value as string | boolean).toString().slice(0, 200);
  if (Array.isArray(value))
    return value.length === 0 ? 'none' : `${value.length} item${value.length === 1 ? '' : 's'}`;
  const { x, y, z, id, kind, distance } = value as Record<string, unknown>;
  if (typeof id === 'number' && typeof kind === 'string')
    return `${kind} ${id}${typeof distance === 'number' ? `, ${formatValue(distance)} away` : ''}`;
  if (isVector(value))
    return `(${(z === undefined ? [x, y] : [x, y, z]).map((axis) => formatValue(axis)).join(', ')})`;
  if (depth > 0) return '{…}';
  const entries = Object.entries(value);
  const shown = entries.slice(0, 4).map(([name, part]) => `${name}: ${formatValue(part, 1)}`);
  return shown.join(', ') + (entries.length > 4 ? ', …' : '') || 'empty';
}

export function isVector(value: unknown): value is { x: number; y: number; z?: number } {
  const { x, y } = (value ?? {}) as Record<string, unknown>;
  const isAxis = (key: string): boolean => key === 'x' || key === 'y' || key === 'z';
  return (
    typeof x === 'number' && typeof y === 'number' && Object.keys(value as object).every(isAxis)
  );
}

function formatNumber(value: number): string {
  if (Math.abs(value) < 1e-9) return '0';
  return String(Math.abs(value) >= 100 ? Math.round(value) : +value.toPrecision(3));
}

/** A number with so many decimals. One that rounds to 0 has no sign. */
export const fixed = (value: number, decimals: number): string =>
  Number(value.toFixed(decimals)).toFixed(decimals);
