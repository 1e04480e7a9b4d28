/** The records of a track file, in the forms that trackers write as well as those of any table. */
import { fail, PincerError } from '../../../base/errors.js';
import { onLine } from '../../../base/files/file-error.js';
import { parseRecords, type RecordReader } from '../../../base/table/records.js';
import { isOneValue, readJson } from './json.js';

export const isJson = (text: string): boolean => /^\s*(\{|\[\s*[{\]])/.test(text);

export function parseTracks(text: string, reader: RecordReader): void {
  if (!isJson(text)) return parseRecords(withTabs(text, reader), reader);
  const takers = new Map<string, ReturnType<RecordReader['open']>>();
  readJson(text, (record, line) => {
    const names = Object.keys(record);
    const key = names.join('\n');
    if (!takers.has(key))
      takers.set(
        key,
        onLine(line, () => reader.open(names, false)),
      );
    takers.get(key)?.(Object.values(record), line);
  });
}

/** Does `work`. The sightings of one JSON value are numbered, so its errors speak of records, not lines. */
export function inTermsOf<T>(text: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PincerError) || !isJson(text) || !isOneValue(text)) throw error;
    return fail(error.message.replace(/(?<!JSON at )\bline(s? \d)/g, 'record$1'));
  }
}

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
