import { fail, show, suggest } from '../errors.js';
import { failOnLine, FileError, inFile } from '../files/file-error.js';
import { Decimals, folded, MAYBE_THOUSANDS, MISSING, PERCENTAGE, textOf } from './cells.js';
import { parseRecords } from './records.js';

const TRUTHS = new Map([
  ...['true', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'no', '0'].map((word) => [word, false] as const),
]);

/**
 * A table as people save it, in CSV with any usual separator or in JSON Lines, read by column.
 * An empty cell is `undefined`. Every error begins with the table's `source`, and names the line.
 */
export class DataTable {
  /** The line of the text where each row begins. */
  readonly lines: number[] = [];
  readonly #columns = new Map<string, unknown[]>();
  readonly #decimals = new Decimals();
  #decimalComma = false;

  /** `known` names tell the header from a title, and set the spelling of the columns like them. */
  constructor(
    text: string,
    readonly source: string,
    private readonly known: readonly string[] = [],
  ) {
    const keys = new Set(known.map(folded));
    inFile(source, () =>
      parseRecords(text, {
        headerScore: (names) => names.filter((name) => keys.has(folded(name))).length,
        open: (names, decimalComma) => this.#open(names, decimalComma),
      }),
    );
    if (this.lines.length === 0) fail(`${source} has no rows. Give a header, and rows under it.`);
  }

  /** The names in the header. A first column with no name, as R and pandas write, is left out. */
  get columns(): string[] {
    return [...this.#columns.keys()];
  }

  /** Throws an error about the row with this index. */
  fail(row: number, message: string): never {
    throw new FileError([{ file: this.source, line: this.lines[row], message }]);
  }

  texts(column: string): (string | undefined)[] {
    return this.#map(column, (cell, line) => textOf(cell, column, line));
  }

  /** A cell such as `NA` counts as empty, and `12.5%` is 0.125, as in a spreadsheet. */
  numbers(column: string): (number | undefined)[] {
    let markIsDecimal: boolean | undefined;
    const [usual, other] = this.#decimalComma ? ',.' : '.,';
    return this.#map(column, (written, line) => {
      const percent = typeof written === 'string' ? PERCENTAGE.exec(written)?.[1] : undefined;
      const cell = percent ?? written;
      const value = MISSING.has(cell as string) ? undefined : this.#decimals.read(cell, true, line);
      if (value !== undefined && typeof value !== 'number')
        failOnLine(line, `${column} must be a number, such as 12${usual}5, not ${show(written)}.`);
      const doubtful =
        typeof cell === 'string' && cell.includes(other) && MAYBE_THOUSANDS.test(cell);
      if (doubtful && !(markIsDecimal ??= this.#hasDecimal(other)))
        failOnLine(
          line,
          `${cell} may be in thousands. ` +
            `Write ${cell.replace(other, '')} or ${cell.replace(other, usual)}.`,
        );
      // Moving the point in the text is exact, where dividing by 100 would round twice.
      return percent === undefined ? value : Number(`${percent.replace(',', '.')}e-2`);
    });
  }

  /** Reads true, yes or 1, and false, no or 0, in any letter case. */
  booleans(column: string): (boolean | undefined)[] {
    return this.#map(column, (cell, line) => {
      const text = textOf(cell, column, line);
      if (text === undefined || MISSING.has(text)) return undefined;
      return (
        TRUTHS.get(folded(text)) ??
        failOnLine(line, `${column} must be true or false, not ${show(cell)}.`)
      );
    });
  }

  /** Any plain data, which in CSV is written as JSON. An error shows the `example`. */
  data(column: string, example: unknown): unknown[] {
    return this.#map(column, (cell, line) => {
      if (typeof cell === 'object') return cell ?? undefined;
      const text = textOf(cell, column, line);
      try {
        return text === undefined ? text : (JSON.parse(text) as unknown);
      } catch {
        if (MISSING.has(text as string)) return undefined;
        return failOnLine(line, `${column} must be JSON, such as ${JSON.stringify(example)}.`);
      }
    });
  }

  #map<T>(column: string, read: (cell: unknown, line: number) => T): T[] {
    return inFile(this.source, () => {
      const cells =
        this.#columns.get(column) ??
        fail(`There is no column "${column}". ${suggest(column, this.columns)}`);
      return this.lines.map((line, row) => read(cells[row], line));
    });
  }

  /** Whether some cell has `mark` where it cannot be parting thousands. */
  #hasDecimal(mark: string): boolean {
    const decimal = new RegExp(`^[+-]?\\d*[${mark}]\\d+$`);
    const proves = (cell: unknown): boolean =>
      typeof cell === 'string' && decimal.test(cell) && !MAYBE_THOUSANDS.test(cell);
    return [...this.#columns.values()].some((cells) => cells.some(proves));
  }

  #open(
    names: readonly string[],
    decimalComma: boolean,
  ): (cells: readonly unknown[], line: number) => void {
    this.#decimalComma = decimalComma;
    const spelt = names.map((name) => spelling(name, this.known) ?? name);
    const columns = spelt.map((name, i) => {
      if (name === '') return undefined;
      if (spelt.indexOf(name) < i) fail(`Two columns are named "${name}". Rename one.`);
      if (!this.#columns.has(name)) this.#columns.set(name, []);
      return this.#columns.get(name);
    });
    return (cells, line) => {
      const row = this.lines.push(line) - 1;
      columns.forEach((column, i) => {
        if (column) column[row] = cells[i];
        else if (i > 0 && cells[i])
          failOnLine(
            line,
            `This line has ${show(cells[i])} in column ${i + 1}, which has no name. Name it.`,
          );
      });
    };
  }
}

/** The one of `known` that `text` means, whatever its letter case and spaces. */
export function spelling(text: string, known: readonly string[]): string | undefined {
  if (known.includes(text)) return text;
  const like = known.filter((name) => folded(name) === folded(text));
  return like.length === 1 ? like[0] : undefined;
}
