import { fail } from '../../world/errors.js';
import type { Frame } from './frame.js';
import type { Routine } from './routines.js';
import type { Entry } from './scope.js';

/** A variable that passes this has diverged. */
const HUGE = 1e100;

/** Moves one mode's variables through time. */
export class Integrator {
  readonly #entries: Entry[];
  readonly #slots: Int32Array;
  readonly #rates: Int32Array;
  readonly #min: Float64Array;
  readonly #max: Float64Array;
  readonly #start: Float64Array;
  readonly #slope: Float64Array;
  /** `t` and `elapsed` at the start of the step. */
  readonly #clock = new Float64Array(2);

  /** `flow` puts the rate of each entry of `rates` in the register that it maps to. */
  constructor(
    private readonly flow: Routine,
    rates: ReadonlyMap<Entry, number>,
    private readonly time: number,
    private readonly rk4: boolean,
    private readonly place: string,
  ) {
    this.#entries = [...rates.keys()];
    this.#slots = Int32Array.from(this.#entries, ({ slot }) => slot);
    this.#rates = Int32Array.from(rates.values());
    this.#min = Float64Array.from(this.#entries, ({ min }) => min);
    this.#max = Float64Array.from(this.#entries, ({ max }) => max);
    this.#start = new Float64Array(rates.size);
    this.#slope = new Float64Array(rates.size);
  }

  /** Takes a step of `seconds` from where the registers stand. */
  step(frame: Frame, seconds: number): void {
    const r = frame.registers;
    const slots = this.#slots;
    const start = this.#start;
    const slope = this.#slope;
    for (let i = 0; i < slots.length; i++) {
      start[i] = r[slots[i]];
      slope[i] = 0;
    }
    this.#clock[0] = r[this.time];
    this.#clock[1] = r[this.time + 1];
    if (this.rk4) {
      this.#stage(frame, 1, seconds / 2, 0);
      this.#stage(frame, 2, seconds / 2, 0);
      this.#stage(frame, 2, seconds, 0);
      this.#stage(frame, 1, seconds, 6);
    } else this.#stage(frame, 1, seconds, 1);
  }

  /** Goes back to the start of the last step. */
  undo({ registers: r }: Frame): void {
    for (let i = 0; i < this.#slots.length; i++) r[this.#slots[i]] = this.#start[i];
    r.set(this.#clock, this.time);
  }

  /**
   * Adds the rates, times `weight`, to the slope. Then goes `seconds` from the start: along those
   * rates, or in the last stage along the slope over `total`, the sum of the weights.
   */
  #stage(frame: Frame, weight: number, seconds: number, total: number): void {
    this.flow(frame);
    const r = frame.registers;
    const slots = this.#slots;
    const rates = this.#rates;
    const start = this.#start;
    const slope = this.#slope;
    const min = this.#min;
    const max = this.#max;
    const share = total === 0 ? 0 : seconds / total;
    for (let i = 0; i < slots.length; i++) {
      const rate = r[rates[i]];
      const sum = (slope[i] += weight * rate);
      const next = start[i] + (total === 0 ? seconds * rate : share * sum);
      if (!(Math.abs(next) < HUGE)) this.#diverge(i, rate);
      r[slots[i]] = next < min[i] ? min[i] : next > max[i] ? max[i] : next;
    }
    r[this.time] = this.#clock[0] + seconds;
    r[this.time + 1] = this.#clock[1] + seconds;
  }

  #diverge(i: number, rate: number): never {
    const remedy =
      Number.isFinite(rate) || Math.abs(this.#start[i]) > 1e10
        ? 'Give it a range or some damping, or if the equation is stiff, more substeps.'
        : 'Look in its equation for a division by 0, or the root or logarithm of a negative.';
    const { name } = this.#entries[i];
    return fail(
      `${this.place}: "${name}" diverges. It was ${this.#start[i]}, and its rate is ${rate}. ${remedy}`,
    );
  }
}
