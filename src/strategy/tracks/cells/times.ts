import { show } from '../../../base/errors.js';
import { failOnLine } from '../../../base/files/file-error.js';
import { MAYBE_THOUSANDS } from '../../../base/table/cells.js';

const CLOCK = /^(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/;

/** The ticks of one file: numbers, or else clock times or ISO dates, which are read as seconds. */
export class Times {
  #whole = -Infinity;
  /** A tick that would run backwards unless its mark parts thousands, and whether any mark cannot. */
  #doubtful: { cell: string; line: number } | undefined;
  #decimal = false;

  /** `value` is the cell as a number, if it is one. */
  read(cell: unknown, value: unknown, line: number): number {
    if (typeof value !== 'number') return secondsOf(cell, line);
    if (typeof cell !== 'string' || this.#decimal) return value;
    if (!/[.,]/.test(cell)) this.#whole = value;
    else if (!MAYBE_THOUSANDS.test(cell)) this.#decimal = true;
    else if (value < this.#whole) this.#doubtful ??= { cell, line };
    return value;
  }

  finish(): void {
    if (this.#doubtful && !this.#decimal)
      failOnLine(
        this.#doubtful.line,
        `The tick ${this.#doubtful.cell} may be in thousands, since it follows a greater one. Save ticks with no mark between thousands.`,
      );
  }
}

function secondsOf(cell: unknown, line: number): number {
  const [clock, date] = [CLOCK, DATE].map((form) => typeof cell === 'string' && form.exec(cell));
  if (clock) return 3600 * Number(clock[1] ?? 0) + 60 * Number(clock[2]) + Number(clock[3]);
  const zone = date && date[3] && date[3] !== 'UTC' ? date[3] : 'Z';
  // eslint-disable-next-line no-restricted-globals -- It parses a date that has a zone, and reads no clock.
  const seconds = date ? Date.parse(`${date[1]}T${date[2] ?? '00:00'}${zone}`) / 1000 : NaN;
  if (Number.isFinite(seconds)) return seconds;
  return failOnLine(
    line,
    `The tick must be a number, or a time such as 12:30.5 or 2024-05-31 12:30:00, not ${show(cell)}.`,
  );
}
