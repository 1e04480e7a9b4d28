import { fail } from '../../../base/errors.js';
import { formatProblem, lineAndColumn } from '../../../base/files/file-error.js';

/** A stretch of a user's text, which can point at a place in itself. */
export class TextSpan {
  constructor(
    private readonly whole: string,
    readonly start: number,
    readonly end: number,
  ) {}

  get text(): string {
    return this.whole.slice(this.start, this.end);
  }

  /** The part from `offset` on. */
  from(offset: number): TextSpan {
    return new TextSpan(this.whole, this.start + offset, this.end);
  }

  /** Where `token` first stands as a whole word or sign, and before `follower` if there is one. */
  find(token: string, follower = ''): number {
    const literal = token.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');
    const pattern = /^[\p{L}_]/u.test(token)
      ? `(?<![\\p{L}_.]\\p{N}*)${literal}(?![\\p{L}\\p{N}_])`
      : literal;
    return Math.max(0, this.text.search(new RegExp(pattern + follower, 'u')));
  }

  /** Throws `problem`, with the line at fault and a mark under `offset`. */
  refuse(place: string, offset: number, problem: string): never {
    const at = Math.min(this.start + offset, this.start + this.text.trimEnd().length);
    const where = lineAndColumn(this.whole, at);
    const column = where.column - 1;
    const [line] = this.whole.slice(at - column).split('\n', 1);
    const first = Math.max(column - 70, Math.min(column, line.search(/\S|$/)));
    const excerpt = `  ${line.slice(first, first + 100).trimEnd()}\n  ${' '.repeat(column - first)}^`;
    // The text is in no file, so its place is written in words.
    return fail(`${place}, ${formatProblem({ file: '', ...where, message: problem })}\n${excerpt}`);
  }
}
