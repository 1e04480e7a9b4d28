import { inRange, positive } from '../base/errors.js';
import { checkOptions } from '../base/options.js';
import type { Agent } from '../world/agent.js';
import type { Alarm } from '../world/alarm.js';

/** A number, or a function that works it out for an agent. */
export type PerAgent<F> = number | ((self: Agent<F>) => number);

/** The options of `atRate`. */
export interface RateOptions<F> {
  /**
   * A bound on the rate. Events are then proposed at this rate, and each is kept with the chance
   * rate ÷ bound. That is exact whatever the rate reads, the time included, and cheap if the bound is close.
   */
  atMost?: PerAgent<F>;
}

/** When a behaviour's events happen. */
export type Timing =
  | { readonly by: 'rate'; readonly rate: PerAgent<never>; readonly thinned?: PerAgent<never> }
  | { readonly by: 'interval'; readonly interval: PerAgent<never> }
  | { readonly by: 'alarm'; readonly alarm: Alarm };

/** A behaviour, and when it runs in continuous time. `chronological` takes these. */
export class Timed<B = unknown> {
  constructor(
    /** @internal */
    readonly behaviour: B,
    /** @internal */
    readonly timing: Timing,
  ) {}
}

function checkRate(rate: PerAgent<never>, what: string): void {
  if (typeof rate !== 'function') inRange(rate, what, 0, Number.MAX_VALUE);
}

export function byRate(rate: PerAgent<never>, options: RateOptions<never>): Timing {
  checkRate(rate, 'A rate');
  const { atMost } = checkOptions(options, 'atRate()', { atMost: checkRate });
  return atMost === undefined ? { by: 'rate', rate } : { by: 'rate', rate: atMost, thinned: rate };
}

export function byInterval(interval: PerAgent<never>): Timing {
  if (typeof interval !== 'function') positive(interval, 'The seconds of every()');
  return { by: 'interval', interval };
}
