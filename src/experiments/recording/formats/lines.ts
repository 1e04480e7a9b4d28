/** What the text formats share: a line for each row. */
import type { Block } from '../tables/table.js';

/** The rows that are joined in one string. */
export const BLOCK_ROWS = 4096;

interface LineSyntax {
  /** Text that comes before the first row. */
  readonly header?: string;
  /** What comes before each column's cell, and after the last. */
  readonly before: readonly string[];
  readonly after: string;
  readonly cell: (value: unknown) => string;
}

/** A block's rows as UTF-8. */
export function encodeLines(
  block: Block,
  { header = '', before, after, cell }: LineSyntax,
): Buffer {
  // Names of kinds and choices recur in most rows, and escaping them is the slow part.
  const escaped = new Map<string, string>();
  const parts = [Buffer.from(header)];
  for (let start = 0; start < block[0].length; start += BLOCK_ROWS) {
    const end = Math.min(start + BLOCK_ROWS, block[0].length);
    let text = '';
    for (let row = start; row < end; row++) {
      for (let i = 0; i < block.length; i++) {
        const value = block[i][row];
        let written = typeof value === 'string' ? escaped.get(value) : cell(value);
        if (written === undefined) escaped.set(value as string, (written = cell(value)));
        text += before[i] + written;
      }
      text += after;
    }
    parts.push(Buffer.from(text));
  }
  return Buffer.concat(parts);
}
