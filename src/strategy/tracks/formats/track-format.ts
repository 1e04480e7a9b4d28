import type { RecordReader } from '../../../base/table/records.js';

/** A form in which tracks are written. It only finds records: `TrackReader` knows what their columns mean. */
export interface TrackFormat {
  /** Whether a file's text is in this form. */
  matches(text: string): boolean;
  /**
   * Hands the records to `reader`. Call `reader.open(names, decimalComma)` with the names of the
   * columns. It returns a function, which then takes each record's cells and the number of its line.
   */
  read(text: string, reader: RecordReader): void;
  /** Whether it counts records in place of lines in this text, which errors then say. Default false. */
  countsRecords?(text: string): boolean;
}
