/**
 * The formats of a recording. To add one that stores each table in a file, write a `TableFormat`
 * beside json-lines.ts, which is the shortest. For one that holds everything in one file, write an
 * `Output`, as mcap/output.ts does. Then list it here, in the comment of `record` in ../record.ts,
 * and in the help of `--out` in cli/commands/run.ts. A sweep's series has formats of its own, in
 * sweep/report/series.ts.
 */
import { extname } from 'node:path';
import { fail } from '../../../base/errors.js';
import { csv } from './csv.js';
import { jsonLines } from './json-lines.js';
import { mcapOutput } from './mcap/output.js';
import type { Output, OutputSetting } from './output.js';
import { parquet } from './parquet.js';
import type { TableFormat } from './table-format.js';
import { tableOutput } from './table-output.js';

/** A way to store a recording. */
export interface RecordingFormat {
  readonly open: (setting: OutputSetting) => Output;
  /** Whether it records everything, and not only the metrics, when the options choose nothing. */
  readonly recordsAll?: boolean;
}

const fileForEachTable = (format: TableFormat): RecordingFormat => ({
  open: (setting) => tableOutput(format, setting),
});

const BY_EXTENSION: Record<string, RecordingFormat | undefined> = {
  '.csv': fileForEachTable(csv),
  '.jsonl': fileForEachTable(jsonLines),
  '.ndjson': fileForEachTable(jsonLines),
  '.parquet': fileForEachTable(parquet),
  '.mcap': { open: mcapOutput, recordsAll: true },
};

/** The format that the extension of `file` names. */
export const formatOf = (file: string): RecordingFormat =>
  BY_EXTENSION[extname(file).toLowerCase()] ??
  fail(
    `The name ${file} gives no format. End it in one of ${Object.keys(BY_EXTENSION).join(', ')}.`,
  );
