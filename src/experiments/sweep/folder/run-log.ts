import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
} from 'node:fs';
import { fail, messageOf } from '../../../base/errors.js';
import { toJson } from '../../../base/files/to-json.js';
import type { FinishedRun, Job, Outcome, Series } from '../job/job.js';
import { outcomeIn, runIn } from '../job/parse-outcome.js';

export const RUN_LOG = 'runs.jsonl';

const CHUNK_BYTES = 1 << 20;
const NEWLINE = 10;
/** A line's series comes last, so that a reader with no use for it can stop there. */
const SERIES = ', "series":';

/** The file runs.jsonl, from which a study resumes: a line of JSON for each run, appended as it ends. */
export class RunLog {
  readonly #descriptor: number;
  /** The number of each run's line, and where each line starts. */
  readonly #lines = new Map<string, number>();
  readonly #bounds = [0];

  /** A stored run that lacks one of the model's parameters has its value in `defaults`. */
  constructor(
    private readonly file: string,
    private readonly defaults: Job['params'],
  ) {
    this.#descriptor = openSync(file, 'a+');
    this.refresh();
    // A kill or a full disk may have left half a line.
    if (fstatSync(this.#descriptor).size > this.#end) ftruncateSync(this.#descriptor, this.#end);
  }

  /** The latest outcome of a run, among the lines that were there at the last refresh. */
  find(run: Job, series = true): Outcome | undefined {
    const line = this.#lines.size > 0 ? this.#lines.get(this.#keyOf(run)) : undefined;
    if (line === undefined) return undefined;
    const [start, end] = [this.#bounds[line], this.#bounds[line + 1]];
    return outcomeIn(readLine(read(this.#descriptor, start, end - start), series));
  }

  add({ series, ...run }: FinishedRun): void {
    const line = series
      ? `${toJson(run).slice(0, -1)}${SERIES}${seriesJson(series)}}`
      : toJson(run);
    try {
      appendFileSync(this.#descriptor, `${line}\n`);
    } catch (error) {
      fail(
        `Could not write ${this.file} (${messageOf(error)}). Make room, and sweep again to resume.`,
      );
    }
  }

  /** Takes in the lines that have been added. A damaged one is passed over, so its run is redone. */
  refresh(): void {
    for (const [run, end] of linesFrom(this.#descriptor, this.#end)) {
      if (run) this.#lines.set(this.#keyOf(run), this.#bounds.length - 1);
      this.#bounds.push(end);
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  get #end(): number {
    return this.#bounds[this.#bounds.length - 1];
  }

  /** What tells one run of a study from another, wherever it stands in the plan. */
  #keyOf({ seed, params }: Job): string {
    return toJson([seed, { ...this.defaults, ...params }]);
  }
}

/** The runs in a run log, if there is one, from the first that was made, without series. */
export function* runsIn(file: string): Generator<FinishedRun> {
  if (!existsSync(file)) return;
  const descriptor = openSync(file, 'r');
  try {
    for (const [run] of linesFrom(descriptor, 0)) if (run) yield run;
  } finally {
    closeSync(descriptor);
  }
}

/** The run in each whole line, with the place where the line ends. */
function* linesFrom(
  descriptor: number,
  start: number,
): Generator<[FinishedRun | undefined, number]> {
  for (let size = CHUNK_BYTES; ;) {
    const chunk = read(descriptor, start, size);
    let from = 0;
    for (let to; (to = chunk.indexOf(NEWLINE, from) + 1) > 0; from = to)
      yield [readLine(chunk.subarray(from, to), false), start + to];
    if (chunk.length < size) return;
    if (from === 0) size *= 2;
    start += from;
  }
}

function readLine(bytes: Buffer, series: boolean): FinishedRun | undefined {
  const end = series ? -1 : bytes.indexOf(SERIES);
  const text = end < 0 ? bytes.toString() : `${bytes.toString('utf8', 0, end)}}`;
  try {
    return runIn(JSON.parse(text.trim()));
  } catch {
    return undefined;
  }
}

/** `JSON.stringify` is far quicker than `toJson`, and loses only infinity and the sign of zero. */
function seriesJson(series: Series): string {
  const lost = (value: number): boolean => Math.abs(value) === Infinity || Object.is(value, -0);
  return Object.values(series).some((values) => values.some(lost))
    ? toJson(series)
    : JSON.stringify(series);
}

function read(descriptor: number, start: number, size: number): Buffer {
  const buffer = Buffer.allocUnsafe(size);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, size, start));
}
