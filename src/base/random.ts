import alea from 'seedrandom/lib/alea.js';
import { beta, binomial, gamma, log1p, poissonByRejection } from './distributions.js';
import { fail, inRange, positive, show, whole } from './errors.js';
import { finite } from './finite.js';
import { cos, exp, log, TAU } from './math.js';

/** All that a stream needs to go on from where it was. */
export type RandomState = Readonly<{ c: number; s0: number; s1: number; s2: number }>;

/** Up to this mean, a Poisson draw counts events one by one. */
const COUNTED_UP_TO = 256;

/**
 * A seeded stream of random numbers. In a model, use `self.random` or `world.random`.
 *
 * @example new Random('seed', 'weather').normal(20, 5)
 */
export class Random {
  /** A uniform number in [0, 1). */
  next!: () => number;
  /** The stream's present state. */
  state!: () => RandomState;
  private readonly key: string;

  /** Streams of one seed and different names are independent. With `state`, it goes on from there. */
  constructor(seed: string | number, name = '', state?: RandomState) {
    this.key = JSON.stringify([String(seed), name]);
    this.restore(state);
  }

  /** Goes on from `state`, or from the start. */
  restore(state?: RandomState): void {
    const generator = alea(this.key, { state: state ?? true });
    this.next = generator;
    this.state = () => generator.state();
  }

  /** A uniform number in [min, max). */
  between(min: number, max: number): number {
    return min + this.next() * (max - min);
  }

  /** A uniform whole number from 0 up to, but not including, `count`. */
  int(count: number, extra?: never): number {
    if (extra !== undefined || !(count >= 1) || Math.floor(count) !== count)
      refuseCount(count, extra);
    return Math.floor(this.next() * count);
  }

  /** True with the given probability. */
  chance(probability: number): boolean {
    if (typeof probability !== 'number' || probability !== probability) refuseChance(probability);
    return this.next() < probability;
  }

  /** A normal number, by the Box–Muller transform. The defaults are the mean 0 and the standard deviation 1. */
  normal(mean = 0, deviation = 1): number {
    return mean + deviation * Math.sqrt(2 * this.exponential()) * cos(this.angle());
  }

  /** An exponential number, such as the wait for an event. The default mean is 1. */
  exponential(mean = 1): number {
    return -mean * log(1 - this.next());
  }

  /** The number of events in a period that holds `mean` on average. */
  poisson(mean: number): number {
    inRange(mean, 'The mean for random.poisson', 0, 1e9);
    if (mean > COUNTED_UP_TO) return poissonByRejection(this, mean);
    let events = 0;
    for (let time = this.exponential(); time < mean; time += this.exponential()) events++;
    return events;
  }

  /** How many of `trials` succeed, if each does with the given probability. */
  binomial(trials: number, probability: number): number {
    whole(trials, 'The trials for random.binomial', 0, Number.MAX_SAFE_INTEGER);
    return binomial(
      this,
      trials,
      inRange(probability, 'The probability for random.binomial', 0, 1),
    );
  }

  /** How many trials it takes to succeed once, counting the success. Its mean is 1 / `probability`. */
  geometric(probability: number): number {
    const what = 'The probability for random.geometric';
    if (positive(inRange(probability, what, 0, 1), what) === 1) return 1;
    return 1 + Math.floor(this.exponential() / -log1p(-probability));
  }

  /** A number with the mean `shape` × `scale`. With a tiny shape it may round to 0. */
  gamma(shape: number, scale = 1): number {
    positive(scale, 'The scale for random.gamma');
    return scale * gamma(this, positive(shape, 'The shape for random.gamma'));
  }

  /** A number from 0 to 1, with the mean `a` / (`a` + `b`). */
  beta(a: number, b: number): number {
    const what = 'Each shape for random.beta';
    return beta(this, positive(a, what), positive(b, what));
  }

  /** A number whose logarithm is normal, with the mean `mu` and the deviation `sigma`. */
  logNormal(mu = 0, sigma = 1): number {
    finite(mu, 'The mu for random.logNormal');
    const what = 'The sigma for random.logNormal';
    return exp(this.normal(mu, inRange(finite(sigma, what), what, 0)));
  }

  /** A uniform direction, in [0, 2π). */
  angle(): number {
    return this.next() * TAU;
  }

  /** One of `items`, or `undefined` if there are none. */
  pick<T>(items: readonly [T, ...T[]]): T;
  pick<T>(items: readonly T[]): T | undefined;
  pick<T>(items: readonly T[]): T | undefined {
    if (items?.length === undefined)
      fail(`random.pick needs a list, not ${show(items)}. Spread a Set or a Map: [...items].`);
    return items.length === 0 ? undefined : items[this.int(items.length)];
  }

  /** An index into `weights`, drawn in proportion to them. */
  weighted(weights: ArrayLike<number>): number {
    let total = 0;
    for (let i = 0; i < weights.length; i++) total += inRange(weights[i], 'A weight', 0);
    if (!(total > 0 && total < Infinity))
      fail(`Weights must add up to a finite number above 0, not ${total}.`);
    const draw = this.next() * total;
    let index = 0;
    for (let sum = weights[0]; sum <= draw; sum += weights[index]) index++;
    return index;
  }

  /** A copy of `items` in random order. */
  shuffled<T>(items: Iterable<T>): T[] {
    const all = [...items];
    return Array.from(this.permutation(all.length), (index) => all[index]);
  }

  /** The numbers from 0 to `count` − 1 in random order, at the start of `order`: an inside-out Fisher–Yates shuffle. */
  permutation(count: number, order: Int32Array = new Int32Array(count)): Int32Array {
    if (count > 0) order[0] = 0;
    for (let i = 1; i < count; i++) {
      const j = Math.floor(this.next() * (i + 1));
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }
}

function refuseCount(count: number, extra: unknown): void {
  if (extra !== undefined)
    fail('random.int takes one number, a count. For a range, use min + random.int(count).');
  whole(count, 'The count for random.int', 1);
}

function refuseChance(probability: unknown): never {
  return fail(`random.chance needs a probability, not ${show(probability)}.`);
}
