/** Metrics of a whole run, such as `max(infected)`, worked out from a model's own at every tick. */
import { fail, show } from '../../../base/errors.js';

/** A derived metric, parsed from its text. */
export interface Derived {
  /** The model's metric that it follows. */
  readonly of: string;
  /** Starts on a run. The function takes each tick's value, and returns the result so far. */
  readonly start: () => MetricFold;
}

/** Takes a metric's value at each tick, and returns the result so far. */
export type MetricFold = (value: number, tick: number) => number;

const FOLDS: Record<string, (meets: (value: number) => boolean) => MetricFold> = {
  max: () => reducing(Math.max),
  min: () => reducing(Math.min),
  sum: () => reducing((sum, value) => sum + value),
  last: () => (value) => value,
  mean() {
    let [sum, count] = [0, 0];
    return (value) => (sum += value) / ++count;
  },
  peakTick() {
    let [peak, when] = [NaN, NaN];
    return (value, tick) => (value <= peak ? when : ((peak = value), (when = tick)));
  },
  firstTick(meets) {
    let when = NaN;
    return (value, tick) => (Number.isNaN(when) && meets(value) ? (when = tick) : when);
  },
};

const FORM = /^\s*(\w+)\(\s*([^<>=,]+?)\s*(?:([<>]=?)([^,]+))?(?:,\s*(\d+)\s*)?\)\s*$/;

/** Whether `text` is meant as a derived metric, and not as the name of one of the model's `own`. */
export const isDerived = (text: string, own: readonly string[]): boolean =>
  !own.includes(text) && /^\s*\w+\(.*\)\s*$/.test(text);

/** Ticks before the optional second argument do not count, nor do those whose value is NaN. */
export function derived(text: string): Derived {
  const [, name = '', of, sign, bound, from = '0'] =
    (typeof text === 'string' && FORM.exec(text)) || [];
  const level = parseFloat(bound) === Number(bound) ? Number(bound) : NaN;
  if (!Object.hasOwn(FOLDS, name) || (name === 'firstTick' ? Number.isNaN(level) : sign))
    fail(
      `${show(text)} is not a derived metric. Write max(M), min(M), sum(M), mean(M), last(M), peakTick(M) ` +
        'or firstTick(M >= 100). To start at tick 50, write mean(M, 50).',
    );
  const meets = (value: number): boolean =>
    value === level ? sign.endsWith('=') : value > level === sign.startsWith('>');
  const first = Number(from);
  return {
    of,
    start() {
      const fold = FOLDS[name](meets);
      let result = NaN;
      return (value, tick) =>
        tick < first || Number.isNaN(value) ? result : (result = fold(value, tick));
    },
  };
}

function reducing(combine: (result: number, value: number) => number): MetricFold {
  let result: number | undefined;
  return (value) => (result = result === undefined ? value : combine(result, value));
}
