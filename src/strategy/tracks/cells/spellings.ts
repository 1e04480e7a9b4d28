import { show } from '../../../base/errors.js';
import { failOnLine } from '../../../base/files/file-error.js';
import { folded } from '../../../base/table/cells.js';

/** The names in one column. Two that are nearly alike may be one thing or two, and are refused. */
export class Spellings {
  readonly #names = new Map<string, string>();
  readonly #firsts = new Map<string, { name: string; line: number }>();

  constructor(private readonly what: string) {}

  /** The one form of `text`. Unicode has several for an accented letter, which all look the same. */
  of(text: string, line: number): string {
    const met = this.#names.get(text);
    if (met !== undefined) return met;
    if (/\p{Cc}/u.test(text))
      failOnLine(line, `The ${this.what} ${show(text)} has a control character. Remove it.`);
    const key = folded(text);
    const first = this.#firsts.get(key) ?? { name: text, line };
    if (first.name.normalize() !== text.normalize())
      failOnLine(
        line,
        `This line has the ${this.what} ${show(text)}, and line ${first.line} ${show(first.name)}. ` +
          'Spell them alike if they are one, and otherwise rename one.',
      );
    this.#firsts.set(key, first);
    this.#names.set(text, first.name);
    return first.name;
  }
}
