import {
  animationFrameScheduler,
  asapScheduler,
  asyncScheduler,
  Subscription,
  type SchedulerAction,
  type SchedulerLike,
} from 'rxjs';
import { fail } from '../world/errors.js';
import { activeStore } from '../world/turn.js';
import { context } from './context.js';

/**
 * Simulated time, as an RxJS scheduler for the run now stepping. It counts milliseconds, as RxJS
 * does, and rounds each delay up to whole ticks. Inside a behaviour, RxJS's time operators use it
 * even when they are given no scheduler.
 *
 * @example throttleTime(100, clock)
 */
export const clock: SchedulerLike = {
  // On a binary grid, RxJS can add a delay to a time and compare the result without rounding.
  now(): number {
    const { tick, step } = activeStore('The clock');
    return Math.round(tick * step * 1000 * 1024) / 1024;
  },

  schedule<T>(work: (this: SchedulerAction<T>, state: T) => void, delay = 0, state?: T) {
    activeStore('The clock').hiddenState = true;
    return new Timer(context.timers as Timers, work).schedule(state, delay);
  },
};

/** A delay in whole ticks. A delay above zero lasts at least one. */
export function ticksIn(seconds: number, step: number): number {
  return seconds > 0 ? Math.max(1, Math.ceil(seconds / step - 1e-4)) : 0;
}

const MAX_CASCADE = 100_000;

/** The timers of one agent's chain, or of the world, in a bucket for each tick. */
export class Timers {
  #buckets: Map<number, (() => void)[]> | undefined;

  add(tick: number, fire: () => void): void {
    const bucket = (this.#buckets ??= new Map<number, (() => void)[]>()).get(tick);
    if (bucket) bucket.push(fire);
    else this.#buckets.set(tick, [fire]);
  }

  due(tick: number): boolean {
    return this.#buckets?.has(tick) ?? false;
  }

  /** Fires what fell due before `tick`, while the chain was sitting out. */
  catchUp(tick: number, goOn: () => boolean): void {
    const overdue = [...(this.#buckets?.keys() ?? [])].filter((due) => due < tick);
    for (const due of overdue.sort((a, b) => a - b)) this.fire(due, goOn);
  }

  /** Fires what is due, in the order set, for as long as `goOn` holds. */
  fire(tick: number, goOn: () => boolean): void {
    const bucket = this.#buckets?.get(tick);
    if (!bucket) return;
    const limit = bucket.length + MAX_CASCADE;
    for (let i = 0; i < bucket.length && goOn(); i++) {
      if (i === limit)
        fail(`Timers with no delay set ${MAX_CASCADE} more in one tick. Give one of them a delay.`);
      bucket[i]();
    }
    this.#buckets?.delete(tick);
  }
}

class Timer<T> extends Subscription implements SchedulerAction<T> {
  #generation = 0;

  constructor(
    private readonly timers: Timers,
    private work: ((this: SchedulerAction<T>, state: T) => void) | undefined,
  ) {
    super();
  }

  schedule(state?: T, delay = 0): Subscription {
    if (this.closed || delay === Infinity) return this;
    const { tick, step } = activeStore('The clock');
    const generation = ++this.#generation;
    this.timers.add(tick + ticksIn(delay / 1000, step), () => {
      if (generation !== this.#generation) return;
      this.work?.call(this, state as T);
      if (generation === this.#generation) this.unsubscribe();
    });
    return this;
  }

  override unsubscribe(): void {
    this.work = undefined;
    super.unsubscribe();
  }
}

const BORROWERS: SchedulerLike[] = [asyncScheduler, asapScheduler, animationFrameScheduler];
const own: SchedulerLike[] = BORROWERS.map(({ now, schedule }) => ({ now, schedule }));

/** Makes RxJS's own schedulers follow the clock, or gives them their own methods back. */
export function lendClock(lend: boolean): void {
  for (let i = 0; i < BORROWERS.length; i++) {
    if (lend) copyMethods(BORROWERS[i], own[i]);
    copyMethods(lend ? clock : own[i], BORROWERS[i]);
  }
}

function copyMethods(from: SchedulerLike, to: SchedulerLike): void {
  to.now = from.now;
  to.schedule = from.schedule;
}
