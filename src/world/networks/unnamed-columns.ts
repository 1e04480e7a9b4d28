/** An edge list that does not name its ends in a usual way. They are then its first two columns, unless there is cause for doubt. */
import { fail, show } from '../../base/errors.js';
import { failOnLine } from '../../base/files/file-error.js';
import { folded } from '../../base/table/cells.js';

export interface Row {
  readonly cells: string[];
  readonly line: number;
}

/** Takes out the header if there is one, and gives its names for the columns after the ends. */
export function takeHeader(rows: Row[], fields: readonly string[]): string[] | undefined {
  const isField = (name: string): boolean => fields.map(folded).includes(folded(name));
  refuseMatrix(rows);
  const numbered = numbersRows(rows);
  if (numbered) for (const { cells } of rows) cells.shift();
  if (!numbered && !hasHeader(rows, isField)) return void checkEnds(rows);
  const { cells, line } = rows.shift() as Row;
  const others = cells.slice(2);
  if (others.some((name) => name !== '' && !isField(name)))
    failOnLine(
      line,
      `This line does not say which of ${cells.map(show).join(', ')} are a link's ends. Give them as { from, to }.`,
    );
  return others;
}

const isNumber = (cell: string | undefined): boolean =>
  /^[+-]?[\d.,]+(e[+-]?\d+)?$/i.test(cell ?? '');
const endsIn = (rows: readonly Row[]): Set<string> =>
  new Set(rows.flatMap(({ cells }) => cells.slice(0, 2)));

/** Whether the first column has no name and numbers the rows, as R and pandas write it. */
function numbersRows([first, ...others]: readonly Row[]): boolean {
  if (first.cells[0] !== '' || first.cells.length < 3 || others.length === 0) return false;
  const numbers = new Set(others.map(({ cells }) => cells[0]).filter((cell) => /^\d+$/.test(cell)));
  return numbers.size === others.length;
}

/** Refuses a square of numbers, with or without labels, that is symmetric or has zeros on its diagonal. */
function refuseMatrix(rows: readonly Row[]): void {
  for (const skipped of [0, 1]) {
    const size = rows.length - skipped;
    const width = rows[rows.length - 1].cells.length;
    if (size < 3 || (width !== size && width !== size + skipped)) continue;
    const square = rows.slice(skipped).map(({ cells }) => cells.slice(width - size));
    if (!square.every((cells) => cells.length === size && cells.every(isNumber))) continue;
    const symmetric = square.every((cells, i) => cells.every((cell, j) => cell === square[j][i]));
    if (symmetric || square.every((cells, i) => +cells[i] === 0))
      fail(
        'this looks like an adjacency matrix. Save it with one link to a line, under the header "from" and "to".',
      );
  }
}

function hasHeader([first, ...others]: Row[], isField: (name: string) => boolean): boolean {
  if (others.length === 0) return false;
  const [from, to = '', ...rest] = first.cells;
  if (isNumber(from) || isNumber(to)) return false;
  if (isField(to))
    failOnLine(
      first.line,
      `This line names the field ${show(to)} second, so a column of ends is missing. Add it.`,
    );
  const numbered = (column: number): boolean =>
    !isNumber(first.cells[column]) && others.every(({ cells }) => isNumber(cells[column]));
  if (first.cells.some((_, i) => numbered(i)) || rest.some(isField)) return true;
  const nodes = endsIn(others);
  if (nodes.has(from) || nodes.has(to) || isNumber(rest[0])) return false;
  // Two names that never come up again are suspect among links that mostly share their ends, or
  // if they alone are a pair such as person1 and person2.
  const stem = from.slice(0, -1);
  const paired = stem !== '' && stem === to.slice(0, -1);
  if (
    (nodes.size <= others.length + 1 && others.length > 2) ||
    (paired && ![...nodes].some((node) => node.startsWith(stem)))
  )
    failOnLine(
      first.line,
      `This line may be a header or a link. If it is a header, give { from: ${show(from)}, ` +
        `to: ${show(to)} }. If it is a link, put the header "from" and "to" above it.`,
    );
  return false;
}

/** Refuses rows that name a node after their first two cells, or have an arrow as the second. */
function checkEnds(rows: readonly Row[]): void {
  const arrow = rows.find(({ cells }) => /^<?[-=]+>?$/.test(cells[1] ?? ''));
  if (arrow)
    failOnLine(
      arrow.line,
      `This line has ${show(arrow.cells[1])} where a name should be. Remove it.`,
    );
  let nodes: Set<string> | undefined;
  const isNode = (cell: string): boolean => !isNumber(cell) && (nodes ??= endsIn(rows)).has(cell);
  for (const { cells, line } of rows) {
    const late = cells.slice(2).find(isNode);
    if (late)
      failOnLine(
        line,
        `This line names ${show(late)} after its first two cells, so those may not be the link's ends. Put a header at the top that calls those "from" and "to".`,
      );
  }
}
