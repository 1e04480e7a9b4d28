/** Tables in users' files. What parses their text is in `base/table`, and needs nothing of Node. */
import { fail } from '../base/errors.js';
import { inFile } from '../base/files/file-error.js';
import { parseRecords, type RecordReader } from '../base/table/records.js';
import { DataTable } from '../base/table/table.js';
import { readText } from './read-text.js';

/** A whole table, by column. `known` names the columns that the caller can use. */
export const readTable = (path: string, known?: readonly string[]): DataTable =>
  new DataTable(readText(path), path, known);

/** Hands `reader` one record at a time, for a long table. `example` is a header that would do. */
export function readRecords(path: string, reader: RecordReader, example: string): void {
  const text = readText(path);
  if (!/\S/.test(text)) fail(`${path} is empty. Give a header, such as ${example}, and rows.`);
  inFile(path, () => parseRecords(text, reader));
}
