/** Text with a row on each line: CSV and its kin, and columns that are parted by spaces. */
import { parseRecords, type RecordReader } from '../../../base/table/records.js';
import type { TrackFormat } from './track-format.js';

/** The format of any text that no other matches. */
export const delimited: TrackFormat = {
  matches: () => true,
  read: (text, reader) => parseRecords(withTabs(text, reader), reader),
};

/** Columns that are parted by spaces, or headed by a comment, as tab-separated text on the same lines. */
function withTabs(text: string, reader: RecordReader): string {
  const wordsOf = (line: string): string[] => line.replace(/^\s*#/, '').trim().split(/\s+/);
  const head = text.slice(0, 100_000).split(/\r\n|\n|\r/, 50);
  const isRow = (line: string): boolean => /^\s*[^\s#]/.test(line);
  const header = head.findIndex((line, i) => {
    const words = wordsOf(line);
    const next = head.slice(i + 1).find(isRow) ?? '';
    const parted = /[,;|]/.test(line) || (line.includes('\t') && isRow(line));
    return (
      !parted &&
      words.length > 1 &&
      reader.headerScore(words) > 0 &&
      wordsOf(next).length === words.length &&
      !/[,;|]/.test(next)
    );
  });
  if (header < 0) return text;
  return text
    .split(/\r\n|\n|\r/)
    .map((line, i) => (i === header || (i > header && isRow(line)) ? wordsOf(line).join('\t') : ''))
    .join('\n');
}
