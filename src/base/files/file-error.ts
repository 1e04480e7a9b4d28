/** Errors that point at a place in a user's file, as `file:line:column: cause and remedy`. */
import { at, PincerError } from '../errors.js';

/** Something wrong or doubtful on one line of a file. */
export interface Problem {
  /** The file's name. It is empty for text that was given without one. */
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
  /** The character in that line, counted from 1, where it is known. */
  readonly column?: number;
  /** The cause and then the remedy, in whole sentences. */
  readonly message: string;
}

/** One or more problems in files. Its message has a line for each: `file:line:column: message`. */
export class FileError extends PincerError {
  /** `note` is a last line that belongs to no one problem. */
  constructor(
    readonly problems: readonly Problem[],
    readonly note?: string,
  ) {
    super([...problems.map(formatProblem), ...(note ? [note] : [])].join('\n'));
  }
}

/** A problem as editors and terminals link it. With no file, the place is written in words. */
export function formatProblem({ file, line, column, message }: Problem): string {
  return file
    ? `${file}:${line}${column ? `:${column}` : ''}: ${message}`
    : `line ${line}${column ? `, column ${column}` : ''}: ${message}`;
}

/** Throws a {@link FileError}. A parser need not know its file's name, since {@link inFile} adds it. */
export function failOnLine(line: number, message: string, column?: number): never {
  throw new FileError([{ file: '', line, message, ...(column && { column }) }]);
}

/** Does `work`, and puts any error about its input on `line`. */
export function onLine<T>(line: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof PincerError && !(error instanceof FileError))
      failOnLine(line, error.message);
    throw error;
  }
}

/**
 * Does `work`, and names `file` in any error about its input.
 *
 * @example inFile('herd.csv', () => failOnLine(3, 'It has no age.')) // herd.csv:3: It has no age.
 */
export function inFile<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof FileError))
      return at(file, () => {
        throw error;
      });
    const problems = error.problems.map((problem) => ({ ...problem, file: problem.file || file }));
    throw new FileError(problems, error.note);
  }
}

/** The line and column, both counted from 1, of the character at `offset` in `text`. */
export function lineAndColumn(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length, column: lines[lines.length - 1].length + 1 };
}
