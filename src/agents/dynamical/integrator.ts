import { fail } from '../../base/errors.js';
import type { RegisterFrame } from './frame.js';
import type { Routine } from './formula.js';
import type { ScopeEntry } from './scope.js';

/** A variable that passes this has diverged. */
const HUGE = 1e100;

/** A variable that is being integrated: its register and its rate's, and its state in this step. */
interface Integrated extends Pick<ScopeEntry, 'name' | 'slot' | 'min' | 'max'> {
  readonly rate: number;
  start: number;
  slope: number;
}

/** Moves one mode's variables through time, by Euler's method or the classical Runge–Kutta method. */
export class FlowIntegrator {
  readonly #integrated: Integrated[];
  /** `t` and `elapsed` at the start of the step. */
  readonly #clock = new Float64Array(2);

  /** `flow` puts the rate of each entry of `rates` in the register that it maps to. */
  constructor(
    private readonly flow: Routine,
    rates: ReadonlyMap<ScopeEntry, number>,
    private readonly time: number,
    private readonly rk4: boolean,
    private readonly place: string,
  ) {
    this.#integrated = [...rates].map(([{ name, slot, min, max }, rate]) => ({
      name,
      slot,
      rate,
      min,
      max,
      start: NaN,
      slope: NaN,
    }));
  }

  /** Takes a step of `seconds` from where the registers stand. */
  step(frame: RegisterFrame, seconds: number): void {
    const r = frame.registers;
    const integrated = this.#integrated;
    const { time } = this;
    const t = (this.#clock[0] = r[time]);
    const elapsed = (this.#clock[1] = r[time + 1]);
    const last = this.rk4 ? 3 : 0;
    // Each stage adds its rates to the slope. It then goes from the start along those rates, half
    // way, half way and all the way; the last goes all the way along the mean slope.
    for (let stage = 0; stage <= last; stage++) {
      this.flow(frame);
      const reach = stage < 2 && last > 0 ? seconds / 2 : seconds;
      const share = seconds / 6;
      for (let i = 0; i < integrated.length; i++) {
        const each = integrated[i];
        const rate = r[each.rate];
        if (stage === 0) each.start = r[each.slot];
        const slope = (each.slope =
          stage === 0 ? rate : each.slope + (stage === 3 ? rate : 2 * rate));
        const next = each.start + (stage === 3 ? share * slope : reach * rate);
        if (!(Math.abs(next) < HUGE)) this.#diverge(each, rate);
        r[each.slot] = next < each.min ? each.min : next > each.max ? each.max : next;
      }
      r[time] = t + reach;
      r[time + 1] = elapsed + reach;
    }
  }

  /** Goes back to the start of the last step. */
  undo({ registers: r }: RegisterFrame): void {
    for (const { slot, start } of this.#integrated) r[slot] = start;
    r.set(this.#clock, this.time);
  }

  #diverge({ name, start }: Integrated, rate: number): never {
    const remedy =
      Number.isFinite(rate) || Math.abs(start) > 1e10
        ? 'Give it a range or some damping, or if the equation is stiff, more substeps.'
        : 'Look in its equation for a division by 0, or the root or logarithm of a negative.';
    return fail(
      `${this.place}: "${name}" diverges. It was ${start}, and its rate is ${rate}. ${remedy}`,
    );
  }
}
