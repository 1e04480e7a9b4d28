/** Tiles from rows of text, and from a bitmap. */
import { fail, show } from '../../../base/errors.js';
import type { LayerSource } from '../../layer/layer.js';
import { Grid } from '../../space/square-grid.js';
import { checkExtent, costOf, lay, middlesOf, type Tile, type Tiles } from './tiles.js';

/** What each character stands for, or each value of a bitmap. A key of several characters speaks for each. */
export type Legend = Readonly<Record<string, Tile>>;

/** A grid of numbers, such as `png()` gives. */
export interface Picture extends LayerSource {
  readonly size: readonly [columns: number, rows: number];
}

export function tilesOfRows(lines: readonly string[], legend: Legend): Tiles {
  const known = new Map(
    [...checked(legend)].flatMap(([marks, tile]) =>
      [...marks].map((mark) => [mark, tile] as const),
    ),
  );
  const rows = lines.map((line) => [...line]);
  const columns = rows[0]?.length ?? 0;
  const odd = rows.findIndex(({ length }) => length !== columns);
  if (odd > 0)
    fail(
      `Row ${odd + 1} of the level has ${rows[odd].length} cells, and the first has ${columns}. Make them all as long, and indent them alike.`,
    );
  const laid = lay(
    columns,
    rows.length,
    (column, row) =>
      known.get(rows[row][column]) ??
      fail(
        `Column ${column + 1} of row ${row + 1} has ${show(rows[row][column])}, which is not in the legend. ` +
          `Add it, as in { legend: { ${show(rows[row][column])}: "floor" } }.`,
      ),
  );
  const texts = rows.map((row, i) => (row.length === lines[i].length ? lines[i] : row));
  return { ...laid, ...marksOf(laid, known, (column, row) => texts[row][column]) };
}

/** The rows of a text or a list, either of which may be as a file has it. */
export function rowsIn(source: string | readonly string[]): string[] {
  const lines = (typeof source === 'string' ? source.split(/\r\n?|\n/) : source).map((line, i) =>
    typeof line === 'string'
      ? line.replace(/^\uFEFF|\r$/g, '')
      : fail(`Row ${i + 1} must be text, not ${show(line)}.`),
  );
  if (typeof source === 'string') return unindented(lines);
  return lines.slice(0, lines.findLastIndex(Boolean) + 1);
}

/** Drops only the space round the whole drawing, since a space within it is a cell. */
function unindented(lines: readonly string[]): string[] {
  const isDrawn = (line: string): boolean => /\S/.test(line);
  const drawn = lines.filter(isDrawn);
  const left = drawn.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  const right = drawn.reduce((most, line) => Math.max(most, line.trimEnd().length), 0);
  return lines
    .slice(lines.findIndex(isDrawn), lines.findLastIndex(isDrawn) + 1)
    .map((line) => line.slice(left, right));
}

export function tilesOfPicture(
  picture: Picture,
  legend: Legend | ((value: number) => Tile),
): Tiles {
  const [columns, rows] = picture.size;
  checkExtent(columns, rows);
  const over = picture.over(new Grid({ size: picture.size }));
  const valueAt = (column: number, row: number): number => over({ x: column, y: rows - 1 - row });
  const known = checked(typeof legend === 'function' ? {} : legend);
  const laid = lay(columns, rows, (column, row) => {
    const value = valueAt(column, row);
    if (typeof legend === 'function') return legend(value);
    return (
      known.get(String(value)) ??
      fail(`Column ${column + 1} of row ${row + 1} has ${value}, which is not in the legend.`)
    );
  });
  return { ...laid, ...marksOf(laid, known, (column, row) => String(valueAt(column, row))) };
}

function checked(legend: Legend): Map<string, Tile> {
  const known = new Map(Object.entries(legend));
  for (const [mark, tile] of known) costOf(tile, `${show(mark)} in the legend`);
  return known;
}

const marksOf = (
  extent: Pick<Tiles, 'columns' | 'rows'>,
  legend: ReadonlyMap<string, Tile>,
  markAt: (column: number, row: number) => string,
): Pick<Tiles, 'shapes' | 'marks' | 'marked'> => ({
  shapes: [],
  marks: [...legend.keys()],
  marked: (mark) =>
    legend.has(mark) ? middlesOf(extent, (column, row) => markAt(column, row) === mark) : undefined,
});
