/** Tables in users' files. What parses their text is in `base/table`, and needs nothing of Node. */
import { DataTable } from '../base/table/table.js';
import { readText } from './read-text.js';

/** A whole table, by column. `known` names the columns that the caller can use. */
export const readTable = (path: string, known?: readonly string[]): DataTable =>
  new DataTable(readText(path), path, known);
