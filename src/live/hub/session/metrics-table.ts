import { fail, messageOf } from '../../../base/errors.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { Sample, Update } from '../../protocol/protocol.js';
import { workOn, type YieldingJob } from '../scheduling/job.js';
import type { LiveRun } from '../run/live-run.js';

/** About as many rows as a spreadsheet opens. */
const MAX_TICKS = 1_000_000;
/** The most samples that wait for their viewer. */
const INSTALMENT = 5000;

/** The metrics of every tick of a run so far, for one viewer, which gets them in instalments. */
export class MetricsTable {
  readonly #first: number;
  readonly #last: Snapshot;
  readonly #job: YieldingJob;
  readonly #waiting: Sample[] = [];
  #sent = 0;
  #error: string | undefined;

  constructor(private readonly live: LiveRun) {
    const { samples, earliest, latest } = live.history;
    this.#first = samples[0]?.tick ?? earliest.tick;
    this.#last = latest as Snapshot;
    this.#job = this.#fill();
  }

  /** Makes more of it, and says whether more is left to make. */
  work(deadline: number): boolean {
    try {
      return !workOn(this.#job, deadline);
    } catch (error) {
      this.#error = messageOf(error);
      return false;
    }
  }

  /** What has been made since the last call. */
  take(): Update['table'] {
    const [from, more, error] = [this.#sent, this.#waiting.splice(0), this.#error];
    [this.#sent, this.#error] = [from + more.length, undefined];
    return more.length > 0 || error ? { from, more, total: this.#total, error } : undefined;
  }

  close(): void {
    this.#job.return();
  }

  get #total(): number {
    return this.#last.tick - this.#first + 1;
  }

  *#fill(): YieldingJob {
    const { live } = this;
    const charted = live.history.samples.filter(({ tick }) => tick <= this.#last.tick);
    if (charted.length === this.#total) return void this.#waiting.push(...charted);
    if (this.#total > MAX_TICKS + 1)
      fail(
        `The page saves the metrics of up to ${MAX_TICKS.toLocaleString('en')} ticks. ${REMEDY}`,
      );
    // The last sample completes the table, so it is held back until the replay has met its hash.
    for (const snapshot of live.repeat()) {
      if (snapshot.tick === this.#last.tick) {
        if (snapshot.hash !== this.#last.hash) break;
        return void this.#waiting.push(live.sample(snapshot));
      }
      if (snapshot.tick >= this.#first) this.#waiting.push(live.sample(snapshot));
      yield;
      while (this.#waiting.length >= INSTALMENT) yield 'wait';
    }
    fail(`Not every tick of this run was kept, and it cannot be made again exactly. ${REMEDY}`);
  }
}

const REMEDY = "To have every tick, record the run with record() from 'pincer/recording'.";
