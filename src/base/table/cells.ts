/** What one cell of a table holds: a name, a tick or a number. */
import { show } from '../errors.js';
import { failOnLine } from '../files/file-error.js';
import { FAILED_FORMULA } from '../spreadsheet.js';

/** What R, pandas, databases and spreadsheets write for no value. */
export const MISSING = new Set(['NA', 'N/A', 'n/a', '#N/A', '<NA>', 'NaN', 'nan', 'NULL', 'null']);

/** A name without the differences that come of typing it twice, or of a spreadsheet's saving it. */
export const folded = (name: string): string =>
  name
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '_')
    .replace(/\.0?$/, '');

export const isBlank = (cell: unknown): boolean =>
  cell === undefined || cell === null || cell === '';

export function textOf(cell: unknown, what: string, line: number): string | undefined {
  if (isBlank(cell)) return undefined;
  // Two names that differ in a letter which was lost would become one.
  if (typeof cell === 'string' && cell.includes('\ufffd'))
    failOnLine(line, `The ${what} ${show(cell)} has a garbled letter. Save the file as UTF-8.`);
  if (
    typeof cell === 'string' &&
    cell[0] === '#' &&
    !MISSING.has(cell) &&
    FAILED_FORMULA.test(cell)
  )
    failOnLine(line, `The ${what} ${show(cell)} is a spreadsheet's error. Mend that cell.`);
  if (typeof cell === 'string') return cell;
  if (typeof cell === 'number' || typeof cell === 'boolean') return String(cell);
  return failOnLine(line, `The ${what} must be a name or a number, not ${show(cell)}.`);
}

export function tickOf(cell: unknown, line: number): number {
  // 1.000 and 1,000 may each mean one or a thousand.
  const plain = typeof cell === 'string' && /^[+-]?\d+([.,]00?|(\.\d+)?e\+?\d+)?$/i.test(cell);
  const tick = plain ? Number(cell.replace(',', '.')) : cell;
  if (Number.isSafeInteger(tick)) return tick as number;
  return failOnLine(line, `The tick must be a whole number in plain digits, not ${show(cell)}.`);
}

/** A number such as 1.250 or 1,250, whose mark may be decimal or may part thousands. */
export const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** A cell such as 12.5% or 12,5 %. Its group is the number. */
export const PERCENTAGE = /^([+-]?[\d.,]+)\s?%$/;

/** The numbers of one file, whose decimal mark is known only from all of them. */
export class Decimals {
  /** For each mark, a number that has it, and one in which it could be parting thousands. */
  readonly #any: Record<string, string> = {};
  readonly #doubtful: Record<string, { cell: string; line: number }> = {};

  /** The number in a cell, or else the cell. */
  read(cell: unknown, decimalComma: boolean, line: number): unknown {
    if (isBlank(cell)) return undefined;
    if (typeof cell !== 'string') return cell;
    const number = Number(decimalComma ? cell.replace(',', '.') : cell);
    if (!Number.isFinite(number)) return cell;
    if (decimalComma) this.#note(cell, line);
    return number;
  }

  #note(cell: string, line: number): void {
    const [mark] = /[.,]/.exec(cell) ?? [];
    if (!mark) return;
    this.#any[mark] ??= `${cell} on line ${line}`;
    if (MAYBE_THOUSANDS.test(cell)) this.#doubtful[mark] ??= { cell, line };
    for (const [one, other] of ['.,', ',.'])
      if (this.#doubtful[one] && this.#any[other])
        failOnLine(
          this.#doubtful[one].line,
          `${this.#doubtful[one].cell} may be in thousands, since the file also has ${this.#any[other]}. ` +
            'Save it with one decimal mark, and none between thousands.',
        );
  }
}
