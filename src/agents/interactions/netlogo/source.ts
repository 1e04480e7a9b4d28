import { fail, show } from '../../../base/errors.js';
import { FileError, formatProblem, type Problem } from '../../../base/files/file-error.js';
import { checkOptions, oneName } from '../../../base/options.js';

/** A file's text, alone or with the name that messages should give it. */
export type Source =
  | string
  | {
      /** The file's contents. */
      readonly text: string;
      /** Its name in messages. */
      readonly file?: string;
      /** For a matrix, the characters between fields, besides white space. The default is `,()`. */
      readonly separators?: string;
    };

export const MAX_CHARACTERS = 2_000_000;
const MAX_LINE = 10_000;
const MAX_PROBLEMS = 20;

/** Gathers problems, so that one attempt reports them all. */
export class ProblemReport {
  /** Lines that are read as NetLogo's IODA extension reads them, which may not be what their author meant. */
  readonly warnings: Problem[] = [];
  readonly #errors = new Map<string, Problem>();

  error(file: string, line: number, message: string): undefined {
    const problem = { file, line, message };
    this.#errors.set(formatProblem(problem), problem);
    if (this.#errors.size === MAX_PROBLEMS) this.close();
  }

  warn(file: string, line: number, message: string): void {
    if (this.warnings.length < MAX_PROBLEMS) this.warnings.push({ file, line, message });
  }

  /** Throws if there was any error. */
  close(): void {
    const { size } = this.#errors;
    const note = size >= MAX_PROBLEMS ? 'Checking stopped here. Mend these first.' : undefined;
    if (size > 0) throw new FileError([...this.#errors.values()], note);
  }
}

/** The name and the lines of a file, with whatever line ends it was saved. */
export function open(
  source: Source,
  unnamed: string,
): { file: string; lines: string[]; separators?: string } {
  const {
    text,
    file = unnamed,
    separators,
  } = typeof source === 'string' ? { text: source } : { ...source };
  if (typeof text !== 'string')
    fail(`Give the text of the ${unnamed} file, or { text, file }, not ${show(source)}.`);
  if (typeof source !== 'string')
    checkOptions(source as object, `The ${unnamed} file`, {
      text: undefined,
      file: oneName,
      ...(unnamed === 'matrix' && { separators: oneName }),
    });
  if (text.length > MAX_CHARACTERS)
    fail(`${file} has over ${MAX_CHARACTERS} characters. Check that it is the right file.`);
  const lines = text.split(/\r\n?|\n/);
  const refuse = (index: number, message: string): void => {
    if (index >= 0) throw new FileError([{ file, line: index + 1, message }]);
  };
  refuse(
    lines.findIndex((line) => line.includes('\0')),
    'This is binary, or UTF-16 read as UTF-8. Save the file as UTF-8 text.',
  );
  refuse(
    lines.findIndex((line) => line.length > MAX_LINE),
    `A line has at most ${MAX_LINE} characters. Break this one up.`,
  );
  return { file, lines, separators };
}

/** The signs with which people begin comments. A line that begins with any other sign may be meant to be read. */
export const COMMENT = /^([;#%/]|[*!]+(\s|$)|--)/;

/** The words of `text`, without the quotes, brackets and colour codes that may be around them. */
export const wordsIn = (text: string): string[] =>
  text.replace(/\p{Cc}\[[\d;]*m/gu, '').match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_.?:-]*/gu) ?? [];

/** What a decoder leaves of a letter that was saved in a code page. */
export const GARBLED = '\ufffd';
export const NOT_UTF8 = 'A name here has a letter that is not in UTF-8. Save the file as UTF-8.';
