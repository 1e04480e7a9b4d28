import { fail, positive, show, suggest, whole } from '../../base/errors.js';
import { inFile, onLine } from '../../base/files/file-error.js';
import { finite } from '../../base/finite.js';
import { checkOptions } from '../../base/options.js';
import { MAYBE_THOUSANDS, MISSING } from '../../base/table/cells.js';
import { textIn, type Data } from '../file.js';
import { Bitmap, checkCells, type Placement } from './bitmap.js';

/** What `asciiGrid()` does where a file has no value. */
export interface AsciiGridOptions {
  /** The value of cells that have no data, and of ground beyond the file. Without it they are errors. */
  noData?: number;
}

const KEYS =
  'ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value'.split(' ');

/** A comma that cannot be parting thousands. */
const DECIMAL_COMMA = /,(\d{1,2}(?!\d)|\d{4})|(\d{4}|(?<!\d)0),\d/;

type Header = Partial<Record<string, number>>;
interface Line {
  readonly text: string;
  readonly number: number;
}

/**
 * Reads an Esri ASCII grid, or bare rows of numbers, for a layer's `fill`.
 *
 * @example
 * const heights = asciiGrid(await dataFile(new URL('heights.asc', import.meta.url)));
 * elevation.fill(heights);
 */
export function asciiGrid(data: Data, options: AsciiGridOptions = {}): Bitmap {
  const { noData } = checkOptions(options, 'asciiGrid()', { noData: finite });
  const { name, text } = textIn(data, 'The grid');
  return inFile(name, () => {
    const lines = text
      .split(/\r\n?|\n/)
      .map((line, i) => ({ text: line.replace(/(?<![\s,;])[\s,;]+$/, '').trim(), number: i + 1 }))
      .filter((line) => line.text !== '' && line.text[0] !== '#');
    const start = lines.findIndex((line) => !isWord(/^[^\s,;=:]*/.exec(line.text)?.[0] ?? ''));
    if (start < 0) fail('It has no rows of numbers. Save it as an ASCII grid.');
    const decimalComma = lines.some((line) => DECIMAL_COMMA.test(line.text));
    const header = headerOf(lines.slice(0, start), decimalComma);
    const rows = lines.slice(start);
    const cellsIn = splitter(rows, header.ncols);
    const columns = whole(header.ncols ?? cellsIn(rows[0]).length, 'ncols', 1);
    const count = whole(header.nrows ?? rows.length, 'nrows', 1);
    checkCells(columns, count);

    const values = new Float64Array(columns * count);
    const lineIsRow = rows.length === count;
    let filled = 0;
    for (const line of rows)
      onLine(line.number, () => {
        const cells = cellsIn(line);
        // The format lets a row run over several lines, so only the total is then known.
        if (lineIsRow && cells.length !== columns)
          fail(`it has ${cells.length} values, and a row has ${columns}. Mend that line.`);
        for (const cell of cells)
          values[filled++] = valueOf(
            numberIn(cell, decimalComma),
            cell,
            header.nodata_value,
            noData,
          );
      });
    if (filled !== values.length)
      fail(
        `It has ${filled} values, and its header promises ${columns} × ${count}. Save it again.`,
      );
    return new Bitmap(name, values, columns, placementOf(header), noData);
  });
}

const isWord = (cell: string): boolean => /^\p{L}/u.test(cell) && !MISSING.has(cell);

function headerOf(lines: readonly Line[], decimalComma: boolean): Header {
  const header: Header = {};
  for (const { text, number } of lines)
    onLine(number, () => {
      const [, word, value = ''] = /^([^\s,;=:]+)[\s,;=:]*(.*)/.exec(text) as string[];
      const key = word.toLowerCase();
      if (!KEYS.includes(key))
        fail(`an ASCII grid's header has no ${show(word)}. ${suggest(key, KEYS)}`);
      if (key in header) fail(`the header has ${key} twice. Remove one.`);
      header[key] = numberIn(value, decimalComma);
    });
  return header;
}

/** Commas part the cells only in a file where nothing else does. Elsewhere they are decimal marks. */
function splitter(rows: readonly Line[], columns: number | undefined): (line: Line) => string[] {
  const { text } = rows[0];
  const separator = text.includes(';')
    ? /\s*;\s*/
    : columns !== 1 && /,/.test(text) && !/[^,\s]\s+[^,\s]/.test(text)
      ? /\s*,\s*/
      : /\s+/;
  return (line) => line.text.split(separator);
}

/** A cell such as `NaN` gives NaN. */
function numberIn(cell: string, decimalComma: boolean): number {
  const value = Number(cell);
  if (Number.isFinite(value) && cell !== '') return value;
  if (MISSING.has(cell) || cell === '-nan') return NaN;
  if (!decimalComma && MAYBE_THOUSANDS.test(cell))
    fail(
      `${cell} may be in thousands. Write ${cell.replace(',', '')} or ${cell.replace(',', '.')}.`,
    );
  const withPoint = cell.includes(',') ? Number(cell.replace(',', '.')) : NaN;
  return Number.isFinite(withPoint) ? withPoint : fail(`${show(cell)} is not a number. Mend it.`);
}

function valueOf(
  value: number,
  cell: string,
  mark: number | undefined,
  noData: number | undefined,
): number {
  // Programs print the mark of a 32-bit grid to different numbers of digits.
  const marked = mark !== undefined && Math.abs(value - mark) <= 1e-6 * Math.abs(mark);
  if (!marked && !Number.isNaN(value)) return value;
  return (
    noData ??
    fail(`${cell} marks a cell with no data. Give such cells a value, as in { noData: 0 }.`)
  );
}

function placementOf(header: Header): Placement | undefined {
  const {
    cellsize,
    dx = cellsize,
    dy = cellsize,
    xllcorner,
    yllcorner,
    xllcenter,
    yllcenter,
  } = header;
  if ([dx, dy, xllcorner, yllcorner, xllcenter, yllcenter].every((part) => part === undefined))
    return undefined;
  const [width, height] = [dx, dy].map((side) => positive(side as number, "The header's cellsize"));
  const x = finite(xllcorner ?? (xllcenter as number) - width / 2, "The header's xllcorner");
  const y = finite(yllcorner ?? (yllcenter as number) - height / 2, "The header's yllcorner");
  return { origin: [x, y], cell: [width, height] };
}
