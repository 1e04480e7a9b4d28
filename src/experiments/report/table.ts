/** A table of a report, which its page shows and a CSV file holds. */
import { asText } from '../../base/files/to-json.js';
import { csvLine } from '../recording/formats/csv.js';
import { figure, Markup, markup } from './markup.js';

export interface ReportTable {
  readonly header: readonly string[];
  /** May be gone through more than once. */
  readonly rows: Iterable<readonly unknown[]>;
  readonly size: number;
}

/** A table of rows that are all in memory. */
export const tableOf = (header: string[], rows: unknown[][]): ReportTable => ({
  header,
  rows,
  size: rows.length,
});

/** Column names, with a prefix on those that the table has already. */
export const distinctNames = (
  names: readonly string[],
  taken: string[],
  prefix: string,
): string[] => names.map((name) => (taken.includes(name) ? `${prefix}.${name}` : name));

/** The lines of its CSV file. NaN is an empty cell. */
export function* linesOf({
  header,
  rows,
}: Pick<ReportTable, 'header' | 'rows'>): Generator<string> {
  yield csvLine(header);
  for (const row of rows) yield csvLine(row.map((value) => (Number.isNaN(value) ? null : value)));
}

const MAX_ROWS = 500;

/** Its first rows as HTML. `file` is where the reader finds all of them. */
export function table({ header, rows, size }: ReportTable, file: string): Markup {
  const [adjusted, cut] = [header.lastIndexOf('adjusted p'), header.lastIndexOf('cut off')];
  const lines: Markup[] = [];
  let numeric: boolean[] = [];
  for (const row of rows) {
    if (lines.length === MAX_ROWS) break;
    numeric = row.map((value) => typeof value === 'number');
    const marks = [(row[adjusted] as number) < 0.05 && 'clear ', (row[cut] as number) > 0 && 'cut'];
    const cells = row.map((value, i) => {
      if (typeof value !== 'number') return markup`<td>${asText(value)}`;
      const tiny = adjusted > 0 && (i === adjusted || i === adjusted - 1) && value < 1e-4;
      return markup`<td class="number">${tiny ? '<0.0001' : figure(value)}`;
    });
    lines.push(markup`<tr class="${marks}">${cells}\n`);
  }
  const heads = header.map(
    (name, i) => markup`<th${numeric[i] && markup` class="number"`}>${name}`,
  );
  return markup`<div class="sheet"><table><tr>${heads}\n${lines}</table></div>
${size > lines.length && markup`<p>These are the first ${lines.length} of ${size}. All are in ${file}.</p>`}`;
}
