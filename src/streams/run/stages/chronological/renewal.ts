import { fail, show } from '../../../../base/errors.js';
import type { PerAgent } from '../../../timed.js';
import { numberSpec, type ProcessStage } from './process.js';
import { MAX_EVENTS, refuseFlood, SampledProcess } from './sampled-process.js';

/** In place of a due time, until the next interval has been drawn. */
const UNDRAWN = -1;
const NOT_YET = numberSpec(UNDRAWN);
const MAX_BEATS = Number.MAX_SAFE_INTEGER;

/** A renewal process: each interval is drawn when the one before it ends. */
export class Renewal extends SampledProcess {
  constructor(
    stage: ProcessStage,
    name: string,
    private readonly interval: PerAgent<never>,
  ) {
    super(stage, { name: `${name}.due`, spec: NOT_YET });
    if (typeof interval === 'number' && interval * MAX_EVENTS < stage.runtime.store.step)
      refuseFlood(`An interval of ${interval} seconds`);
  }

  protected update(row: number): void {
    if (this.due.data[row] !== UNDRAWN) return;
    const seconds = this.valueFor(row, this.interval);
    if (typeof seconds !== 'number' || !(seconds >= 0))
      fail(
        `The function of every() must give a number of seconds, 0 or more, not ${show(seconds)}.`,
      );
    const { now } = this.stage.runtime.store;
    // A long sum of equal intervals drifts by rounding, and a multiple of one does not.
    const beats = Math.round(now / seconds);
    const onBeat = beats * seconds === now && beats < MAX_BEATS;
    this.schedule(row, onBeat ? (beats + 1) * seconds : now + seconds);
  }
}
