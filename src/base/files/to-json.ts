/**
 * JSON that keeps what `JSON.stringify` loses. −0 stays −0, and infinity is 2e308, which parsers
 * read back as infinity, while Arrow's refuses a larger exponent. NaN has no such form, and is null.
 */
export function toJson(value: unknown): string {
  if (typeof value === 'number') return numberToJson(value);
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (Symbol.iterator in value) return `[${Array.from(value as unknown[], toJson).join()}]`;
  const members: string[] = [];
  for (const [key, part] of Object.entries(value))
    if (part !== undefined) members.push(`${JSON.stringify(key)}:${toJson(part)}`);
  return `{${members.join()}}`;
}

/** The shortest text that reads back as exactly this number. */
export const numberToText = (value: number): string => (Object.is(value, -0) ? '-0' : `${value}`);

function numberToJson(value: number): string {
  if (Number.isFinite(value)) return numberToText(value);
  return value > 0 ? '2e308' : value < 0 ? '-2e308' : 'null';
}

/** Text as it is, and any other value as JSON. */
export const asText = (value: unknown): string =>
  typeof value === 'string' ? value : toJson(value);
