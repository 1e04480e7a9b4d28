import { fail, show, suggest } from '../../../base/errors.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import { derived, type MetricFold } from './derived.js';
import type { Measurements, Series } from './job.js';

type Metrics = Record<string, (snapshot: Snapshot) => unknown>;

const MAX_VALUES = 2_000_000;

/** Takes a run's snapshots, and gives its metrics, its derived metrics and its series. */
export class MetricCollector {
  readonly #names: string[];
  readonly #columns: number[][];
  readonly #folds: { name: string; of: string; take: MetricFold }[];
  readonly #results: number[] = [];
  #kept = 0;

  constructor(
    private readonly metrics: Metrics,
    private readonly measurements: Measurements = {},
  ) {
    this.#names = Object.keys(metrics);
    this.#columns = this.#names.map(() => []);
    checkDerived(this.#names, measurements.metrics);
    this.#folds = Object.entries(measurements.metrics ?? {}).map(([name, text]) => {
      const { of, start } = derived(text);
      return { name, of, take: start() };
    });
  }

  /** Takes each snapshot in turn, from tick 0. */
  add(snapshot: Snapshot): void {
    const { tick } = snapshot;
    const { every, at } = this.measurements;
    for (let i = 0; i < this.#folds.length; i++)
      this.#results[i] = this.#folds[i].take(this.#measure(this.#folds[i].of, snapshot), tick);
    if (tick !== (every ? this.#kept * every : at?.[this.#kept])) return;
    if (++this.#kept * this.#names.length > MAX_VALUES)
      fail(
        `A run's series holds at most ${MAX_VALUES.toLocaleString('en')} values. Raise --every.`,
      );
    for (let i = 0; i < this.#names.length; i++)
      this.#columns[i].push(this.#measure(this.#names[i], snapshot));
  }

  result(last: Snapshot): { metrics: Record<string, number>; series?: Series } {
    const metrics: Record<string, number> = {};
    for (const name of this.#names) metrics[name] = this.#measure(name, last);
    this.#folds.forEach(({ name }, i) => (metrics[name] = this.#results[i]));
    if (!(this.measurements.every ?? this.measurements.at)) return { metrics };
    const series = Object.fromEntries(this.#names.map((name, i) => [name, this.#columns[i]]));
    return { metrics, series };
  }

  /** A metric that gives nothing is missing, where `Number` would make 0 of null. */
  #measure(name: string, snapshot: Snapshot): number {
    const value = this.metrics[name](snapshot);
    if (typeof value === 'number') return value;
    if (value === null || value === undefined) return NaN;
    const number = typeof value === 'object' || value === '' ? NaN : Number(value);
    if (!Number.isNaN(number)) return number;
    return fail(`Metric "${name}" gave ${show(value)}. Return a number, or NaN for none.`);
  }
}

/** Throws unless each derived metric follows one of the model's `own`, and has a name apart. */
export function checkDerived(own: readonly string[], metrics: Measurements['metrics'] = {}): void {
  for (const [name, text] of Object.entries(metrics)) {
    const { of } = derived(text);
    if (!own.includes(of)) fail(`The model has no metric "${of}" for ${text}. ${suggest(of, own)}`);
    if (own.includes(name)) fail(`The model has a metric "${name}". Give ${text} another name.`);
  }
}
