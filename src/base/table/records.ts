/** The records of a CSV or JSON Lines text, each as named cells. */
import { fail, messageOf, show } from '../errors.js';
import { failOnLine, onLine } from '../files/file-error.js';
import { isRecord } from '../plain.js';
import { splitRows } from './split.js';

export interface RecordReader {
  /** How well these names would do as the header. The first line that does best is taken. */
  headerScore(names: readonly string[]): number;
  /** The function that takes each record with these names. `decimalComma` says that 1,5 may mean 1.5. */
  open(
    names: readonly string[],
    decimalComma: boolean,
  ): (cells: readonly unknown[], line: number) => void;
}

const SEPARATORS = [',', ';', '\t', '|'];
const OPEN_QUOTE = /(^|[,;\t|])"[^",;\t|][^"]*$/;
const MAX_TITLE_LINES = 50;
const MAX_TITLE_LENGTH = 1e6;

/** Hands `reader` one record at a time, and keeps none. Titles and empty rows are passed over. */
export function parseRecords(text: string, reader: RecordReader): void {
  if (/^\s*\{/.test(text)) readJsonLines(text, reader);
  else if (/^\s*\[\s*[{\]]/.test(text))
    fail(
      'It is one JSON array. Write JSON Lines instead: one object a line, with no commas between.',
    );
  else readCsv(text, reader);
}

function readCsv(text: string, reader: RecordReader): void {
  const head = text.slice(0, MAX_TITLE_LENGTH).split(/\r\n|\n|\r/, MAX_TITLE_LINES);
  const guesses = head.map(wholeRow).flatMap((line, skip) =>
    SEPARATORS.map((delimiter) => {
      const names = line.split(delimiter).map((name) => name.trim().replace(/^"(.*)"$/, '$1'));
      const width = names.filter(Boolean).length;
      return { skip, delimiter, score: reader.headerScore(names), width, cells: names.length };
    }),
  );
  // Failing a true header, the widest early line stands in, so that the error names its columns.
  const { skip, delimiter, cells } = guesses.reduce((a, b) =>
    b.score > a.score || (b.score === 0 && a.score === 0 && b.width > a.width) ? b : a,
  );
  // In a table of one column, a comma can only be part of a value.
  const separator = cells > 1 ? delimiter : '\t';
  const take = rowTaker(reader, separator);
  splitRows(text, separator, skip, (row, line) => row.some(Boolean) && take(row, line));
}

/** A line, with those after it that a quoted cell runs on to, as a wrapped heading does. */
function wholeRow(line: string, index: number, lines: readonly string[]): string {
  let row = line;
  for (let next = index + 1; next < lines.length && OPEN_QUOTE.test(row); next++) {
    row += ` ${lines[next]}`;
    if (row.split('"').length % 2 === 1) return row;
  }
  return line;
}

/** Takes the header, and then each row that fits it. A repeat of the header is passed over. */
function rowTaker(
  reader: RecordReader,
  delimiter: string,
): (cells: string[], line: number) => void {
  let header: string[] | undefined;
  let take: ReturnType<RecordReader['open']>;
  return (cells, line) => {
    if (!header) take = reader.open((header = cells), delimiter === ';');
    else if (cells.length > header.length && cells.slice(header.length).some(Boolean))
      failOnLine(
        line,
        `This line has ${cells.length} cells, and the header has ${header.length}. ` +
          `Put quotes around a cell that holds ${show(delimiter)}.`,
      );
    else if (cells.length < header.length && header.slice(cells.length).some(Boolean))
      failOnLine(
        line,
        `This line has only ${cells.length} of the header's ${header.length} cells. Complete or remove it.`,
      );
    else if (cells.some((cell) => holdsRow(cell, delimiter, cells.length)))
      failOnLine(
        line,
        'This line opens a quote that takes in the rows after it. Close or remove it.',
      );
    else if (cells[0] !== header[0] || cells[1] !== header[1]) take(cells.map(unescaped), line);
  };
}

const holdsRow = (cell: string, delimiter: string, width: number): boolean =>
  cell.includes('\n') &&
  cell
    .split('\n')
    .slice(1)
    .some((part) => part.split(delimiter).length === width);

/** A recording puts an apostrophe before text that a spreadsheet would take for a formula. */
const unescaped = (cell: string): string =>
  cell[0] === "'" ? cell.replace(/^'(?=[=+@＝＋－＠-])/, '') : cell;

function readJsonLines(text: string, reader: RecordReader): void {
  let names: string[] = [];
  let take: ReturnType<RecordReader['open']> | undefined;
  const lines = text.split(/\r\n|\n|\r/);
  for (let i = 0; i < lines.length; i++) {
    if (lines[i].trim() === '') continue;
    const record = objectIn(lines[i], i + 1);
    const keys = Object.keys(record);
    if (!take || keys.length !== names.length || keys.some((key, k) => key !== names[k]))
      take = onLine(i + 1, () => reader.open((names = keys), false));
    take(Object.values(record), i + 1);
  }
}

export function objectIn(text: string, line: number): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    failOnLine(
      line,
      `This line is not valid JSON: ${messageOf(error)}. Write one whole object a line.`,
    );
  }
  return isRecord(value)
    ? value
    : failOnLine(line, `This line must be an object, not ${show(value)}.`);
}
