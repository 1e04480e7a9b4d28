import type { RecordReader } from '../../../base/table/records.js';

/** A form in which tracks are written. It only finds records: `TrackReader` knows what their columns mean. */
export interface TrackFormat {
  /** Whether a file's text is in this form. */
  matches(text: string): boolean;
  /** Calls `reader.open` with the names of the columns, and what that returns with each record's cells and line. */
  read(text: string, reader: RecordReader): void;
  /** Whether it counts records in place of lines in this text, which errors then say. Default false. */
  countsRecords?(text: string): boolean;
}
