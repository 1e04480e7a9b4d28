/** Edge lists as people save them: with or without a header, and parted by spaces or any usual separator. */
import { fail, show } from '../../base/errors.js';
import { folded } from '../../base/table/cells.js';
import { failOnLine, inFile } from '../../base/files/file-error.js';
import { splitRows } from '../../base/table/split.js';
import { DataTable, spelling } from '../../base/table/table.js';
import type { FieldSpec } from '../fields.js';
import { takeHeader, type Row } from './unnamed-columns.js';

type EndNames = readonly [from: string, to: string];

/** The usual names of the columns of a link's ends. */
const ENDS: EndNames[] = [
  ['from', 'to'],
  ['source', 'target'],
  ['src', 'dst'],
  ['node1', 'node2'],
  ['ego', 'alter'],
  ['sender', 'receiver'],
];
/** Those that are least likely to be part of a name come first. */
const SEPARATORS = ['\t', ';', '|', ','];
const HEADER_WITHIN = 50;
/** A cell between spaces: a quoted name, a Python dictionary as NetworkX writes it, or a word. */
const SPACED_CELL = /"([^"]*)"|(\{.*\}|\S+)/g;

/** The list as a table, and the names of the two columns of ends. With no header, further columns are `fields` in order. */
export function readEdgeList(
  text: string,
  source: string,
  fields: readonly string[],
  named: EndNames | undefined,
): { table: DataTable | undefined; ends: EndNames } {
  const lines = uncommented(text.split(/\r\n?|\n/), source);
  // The first row of a Matrix Market file gives its size.
  if (text.startsWith('%%MatrixMarket')) lines[lines.findIndex(isFilled)] = '';
  const head = lines.filter(isFilled).slice(0, HEADER_WITHIN);
  if (head.length === 0) fail(`${source} is empty. For no links, give the header "from,to".`);
  if (/^\s*(\*|<|\/[/*]|```|graph\b.*[[{]|digraph\b)/i.test(head[0]))
    fail(`${source} is not an edge list. Save it as one, or as graphology's JSON.`);
  const separator = separatorOf(head);
  const namesIn = (line: string): string[] =>
    line
      .split(/^\s*\{/.test(line) ? /[{,:]/ : (separator ?? /\s+/))
      .map((name) => folded(name.replaceAll('"', '')));
  const has = (line: string, ends: EndNames): boolean =>
    ends.every((name) => namesIn(line).includes(folded(name)));
  const ends = named ?? ENDS.find((pair) => head.some((line) => has(line, pair)));
  if (ends) {
    const header = head.findIndex((line) => has(line, ends));
    const width = (line: string): number => namesIn(line).filter(Boolean).length;
    if (header > 0 && head.slice(0, header).every((line) => width(line) === width(head[header])))
      inFile(source, () =>
        failOnLine(
          lines.indexOf(head[header]) + 1,
          'This line may be a header or a link. If it is a header, ' +
            'remove the lines above it. If it is a link, put the header "from" and "to" at the top.',
        ),
      );
    if (header === head.length - 1 && header < HEADER_WITHIN - 1 && !head[0].startsWith('{'))
      return { table: undefined, ends: ENDS[0] };
    const parted =
      (separator ?? head[0].startsWith('{')) ? lines : lines.map((line) => spaced(line).join('\t'));
    return { table: new DataTable(parted.join('\n'), source, [...ends, ...fields]), ends };
  }
  const records = inFile(source, () => recordsOf(rowsOf(lines, separator), fields));
  return { table: new DataTable(records, source, [...ENDS[0], ...fields]), ends: ENDS[0] };
}

const isFilled = (line: string): boolean => /[^\s,;|]/.test(line);
const spaced = (line: string): string[] =>
  Array.from(line.matchAll(SPACED_CELL), (cell) => cell[1] ?? cell[2]);

/** The lines, with those that are comments left blank. A list of hashtags would lose its links that way. */
function uncommented(lines: readonly string[], source: string): string[] {
  for (const [begins, inner] of [
    [/^\s*#[^\s#]/, /^(?!\s*(%|#[\s#])).*?[^\s#]\s*[\s,;|]"?#[^\s#]/],
    [/^\s*%[^\s%]/, /^(?!\s*(#|%[\s%])).*?[^\s%]\s*[\s,;|]"?%[^\s%]/],
  ]) {
    const doubtful = lines.findIndex((line) => begins.test(line));
    if (doubtful >= 0 && lines.some((line) => inner.test(line)))
      inFile(source, () =>
        failOnLine(
          doubtful + 1,
          'This line may be a comment or a link. If it is a link, put its first ' +
            'name in quotes. If it is a comment, put a space after its mark.',
        ),
      );
  }
  return lines.map((line) => (/^\s*[#%]/.test(line) ? '' : line));
}

/** The separator that the most lines have, if that is over half of them, and otherwise the last line's. */
function separatorOf(head: readonly string[]): string | undefined {
  const bare = head.map((line) => line.replace(/\{.*\}|"[^"]*"|\d,\d+$(?<=\s.*)/g, ''));
  const counts = SEPARATORS.map((mark) => bare.filter((line) => line.includes(mark)).length);
  const most = Math.max(...counts);
  if (2 * most > bare.length) return SEPARATORS[counts.indexOf(most)];
  return SEPARATORS.find((mark) => bare.at(-1)?.includes(mark));
}

function rowsOf(lines: readonly string[], separator: string | undefined): Row[] {
  const rows: Row[] = [];
  const take = (cells: string[], line: number): void => {
    if (cells.some(Boolean)) rows.push({ cells, line });
  };
  if (separator) splitRows(lines.join('\n'), separator, 0, take);
  else lines.forEach((line, i) => take(spaced(line), i + 1));
  return rows;
}

/** The rows as JSON Lines, each on the line that it came from. */
function recordsOf(rows: Row[], fields: readonly string[]): string {
  while (rows.length > 1 && rows[0].cells.filter(Boolean).length === 1) rows.shift();
  const names = takeHeader(rows, fields) ?? fields;
  const width = rows[0].cells.length;
  const records: string[] = [];
  for (const { cells, line } of rows) {
    if (cells.length < 2 || cells.length !== width)
      failOnLine(
        line,
        `This line has ${cells.length} cells, and a link needs ${Math.max(2, width)}: its two ends, and then any values.`,
      );
    const [from, to, ...rest] = cells;
    const values = rest[0]?.startsWith('{')
      ? pythonDictionary(rest.join(), line)
      : Object.fromEntries(rest.slice(0, names.length).map((cell, i) => [names[i], cell]));
    records[line - 1] = JSON.stringify({ ...values, from, to });
  }
  return records.join('\n');
}

function pythonDictionary(text: string, line: number): object {
  const json = text.replace(/"[^"]*"|'([^']*)'|True|False|None/g, (word, quoted?: string) =>
    quoted !== undefined
      ? JSON.stringify(quoted)
      : word === 'None'
        ? 'null'
        : word[0] === '"'
          ? word
          : word.toLowerCase(),
  );
  try {
    return JSON.parse(json) as object;
  } catch {
    return failOnLine(
      line,
      `This line has values that are not plain numbers and text: ${show(text)}. Give each a column.`,
    );
  }
}

/** A column's cells as values of a field. A vector, list or object is JSON. */
export function columnOf(table: DataTable, name: string, spec: FieldSpec): unknown[] {
  if (spec.type === 'number') return table.numbers(name);
  if (spec.type === 'boolean') return table.booleans(name);
  const choices = spec.choices?.map(String);
  if (!choices)
    return typeof spec.default === 'string' ? table.texts(name) : table.data(name, spec.default);
  return table
    .texts(name)
    .map(
      (text) => text && (spec.choices?.[choices.indexOf(spelling(text, choices) ?? '')] ?? text),
    );
}
