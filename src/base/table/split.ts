/** Splits separated text into cells. It needs no Buffer, so a model can read a table in a browser. */
import { failOnLine } from '../files/file-error.js';

const MAX_ROW = 1e6;
const LINE = /([^\r\n]*)(?:\r\n?|\n|$)/y;

/**
 * Gives `take` the trimmed cells of each row after the first `skip` lines, with the line where the
 * row begins. Quotes are those of RFC 4180, and one that does not enclose a whole cell is text.
 */
export function splitRows(
  text: string,
  separator: string,
  skip: number,
  take: (cells: string[], line: number) => void,
): void {
  const blank = separator === '\t' ? ' *' : '[ \t]*';
  const cell = new RegExp(
    `(?:${blank}"([^"]*(?:""[^"]*)*)"${blank}|([^${separator}\r\n]*))([${separator}]|\r\n?|\n|$)`,
    'y',
  );
  for (let at = 0, line = 1; at < text.length; line++) {
    LINE.lastIndex = cell.lastIndex = at;
    const [whole, row] = LINE.exec(text) as RegExpExecArray;
    if (row.length > MAX_ROW)
      failOnLine(
        line,
        'This line has over a million characters. Check that this is the right file.',
      );
    at += whole.length;
    if (line <= skip) continue;
    if (!row.includes('"')) take(row.split(separator).map(trimmed), line);
    else {
      const cells = quotedCells(text, cell, separator, line);
      at = cell.lastIndex;
      take(cells, line);
      for (const one of cells) line += one.match(/\r\n?|\n/g)?.length ?? 0;
    }
  }
}

const trimmed = (cell: string): string => cell.trim();

function quotedCells(text: string, cell: RegExp, separator: string, line: number): string[] {
  const cells: string[] = [];
  for (;;) {
    const [, quoted, bare, end] = cell.exec(text) as (string | undefined)[];
    if (bare !== undefined && /^\s*"[^"]*$/.test(bare))
      failOnLine(
        line,
        'This line opens a quote that is not closed, so it is not valid CSV. Close or remove it.',
      );
    cells.push(bare?.trim() ?? (quoted as string).replaceAll('""', '"'));
    if (end !== separator) return cells;
  }
}
