import { fail, show } from '../../../../base/errors.js';
import { Random } from '../../../../base/random.js';
import type { NumberColumn } from '../../../../world/storage/column.js';
import type { PerAgent } from '../../../timed.js';
import { Dependencies } from './dependencies.js';
import { NEVER, numberSpec, type ProcessStage } from './process.js';
import { MAX_EVENTS, refuseFlood, SampledProcess } from './sampled-process.js';

const NO_RATE = numberSpec(0);

/**
 * A Poisson process, by Gibson and Bruck's next reaction method: when a rate changes, the wait that
 * is left is scaled to match. With a `thinned` rate, events are kept by Lewis and Shedler's thinning.
 */
export class Poisson extends SampledProcess {
  private rates!: NumberColumn;
  private dependencies!: Dependencies;
  private readonly noDraws = Object.assign(new Random(''), { next: refuseDraw });

  constructor(
    stage: ProcessStage,
    private readonly name: string,
    private readonly rate: PerAgent<never>,
    private readonly thinned: PerAgent<never> | undefined,
  ) {
    super(stage, { name: `${name}.due`, spec: NEVER });
  }

  override start(): void {
    super.start();
    this.rates = this.table.memories.named(`${this.name}.rate`, NO_RATE) as NumberColumn;
    this.dependencies = new Dependencies(this.table, this.stage.changes);
  }

  override fire(row: number): boolean {
    super.fire(row);
    if (this.thinned === undefined) return true;
    const bound = this.rates.data[row];
    const rate = this.checked(this.valueFor(row, this.thinned));
    if (rate > bound * (1 + 1e-12))
      fail(`A rate of ${rate} is above its atMost, ${bound}. Raise that.`);
    return this.table.random.next() * bound < rate;
  }

  override refresh(everyone: boolean): void {
    const { dependencies } = this;
    super.refresh((dependencies.any && dependencies.outdated(this.ids)) || everyone);
  }

  reseed(): void {
    const table = this.stage.runtime.store.tableNamed(this.kind.name);
    const due = table?.memories.named(this.memory.name) as NumberColumn | undefined;
    if (table && due) for (let row = 0; row < table.count; row++) due.putUnwatched(row, Infinity);
  }

  /** An exponential wait is memoryless, so an overdue one is drawn again. */
  protected override overdue(): number {
    return Infinity;
  }

  protected update(row: number): void {
    const rate = typeof this.rate === 'number' ? this.rate : this.watchedRate(row, this.rate);
    const before = this.rates.data[row];
    const due = this.due.data[row];
    if (rate === before && (rate === 0 || due < Infinity)) return;
    if (rate !== before) this.rates.putUnwatched(row, this.checked(rate));
    if (rate === 0) return this.schedule(row, Infinity);
    const { now } = this.stage.runtime.store;
    const hazard = due < Infinity ? (due - now) * before : this.table.random.exponential();
    this.schedule(row, Math.min(now + hazard / rate, Number.MAX_VALUE));
  }

  private watchedRate(row: number, rateOf: (self: never) => number): number {
    const { table, dependencies } = this;
    const { turn } = table;
    const self = this.stage.runtime.open(table, row);
    dependencies.open(table.ids.data[row]);
    turn.reads = dependencies;
    turn.random = this.noDraws;
    const rate = rateOf(self as never);
    turn.random = table.random;
    turn.reads = undefined;
    dependencies.close();
    return rate;
  }

  private checked(rate: number): number {
    if (typeof rate !== 'number' || !(rate >= 0))
      fail(
        `A rate of "${this.kind.name}" must be a number of events a second, 0 or more, not ${show(rate)}.`,
      );
    if (rate * this.stage.runtime.store.step > MAX_EVENTS)
      refuseFlood(`A rate of ${rate} a second`);
    return rate;
  }
}

const refuseDraw = (): never =>
  fail(
    'A rate is worked out again whenever it may have changed, so it cannot draw at random. Keep the draw in a field.',
  );
