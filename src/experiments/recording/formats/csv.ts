import { stringify } from 'csv-stringify/sync';
import { asText, numberToText } from '../../../base/files/to-json.js';
import { BLOCK_ROWS, encodeLines } from './lines.js';
import type { TableFormat } from './table-format.js';

/** What readers of CSV take for a number, a date, a truth value or nothing. */
const NOT_TEXT = /^([\d.][\d .:/e+-]*|0x[\da-f]+|true|false|t|f|yes|no|na|nan|inf|null|none|)$/i;

/** A seed as a cell of CSV. Beside `123_r1`, a bare `123` would give its column two types. */
export const csvSeed = (seed: string): string => (NOT_TEXT.test(seed) ? `'${seed}` : seed);

/** CSV with a header, by RFC 4180. */
export const csv: TableFormat = {
  blockRows: BLOCK_ROWS,
  needsMetaFile: true,
  spellSeed: csvSeed,
  start(columns, _, state) {
    let header = state === undefined ? csvLine(columns.map(({ name }) => name)) : '';
    const before = columns.map((_, i) => (i === 0 ? '' : ','));
    return {
      encode(block) {
        const body = encodeLines(block, { header, before, after: '\n', cell: csvCell });
        header = '';
        return { body };
      },
      state: () => null,
    };
  },
};

/** One line of CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export const csvLine = (values: readonly unknown[]): string => `${values.map(csvCell).join()}\n`;

function csvCell(value: unknown): string {
  if (typeof value === 'number') return numberToText(value);
  if (typeof value === 'boolean') return `${value}`;
  if (value === null || value === undefined) return '';
  const text = asText(value);
  if (/^\w[\w ./-]*$/.test(text)) return text;
  return stringify([[text]], {
    eof: false,
    escape_formulas: true,
    quoted_match: /^'?$|^'[\w.]|[;\t]/,
  });
}
