import { Subscription, type SchedulerAction } from 'rxjs';
import { fail } from '../../base/errors.js';
import type { Timeline } from './timeline.js';

/** Something that waits for a time: one of RxJS's timers, or an operator whose timer is in the snapshot. */
export interface Pending {
  /** Whether it is to fire in the present tick. */
  readonly isDue: boolean;
  /** In milliseconds, or `Infinity` while it waits for nothing. */
  readonly due: number;
  /** Of two that are due at one time, the lower was set first. */
  readonly order: number;
  fire(): void;
}

const MAX_CASCADE = 100_000;

/** Fires what is due among `ports` and `timers`, in order of time, for as long as `goOn` holds. */
export function fireDue(
  timeline: Timeline,
  ports: readonly Pending[],
  timers: Timers | undefined,
  goOn: () => boolean,
  first = firstDue(ports, timers),
): void {
  for (let left = MAX_CASCADE + (timers?.size ?? 0), last = NaN; first !== undefined && goOn();) {
    const { due } = first;
    if (due - last < 1e-6 && left-- === 0)
      fail(`Timers with no delay set ${MAX_CASCADE} more in one tick. Give one of them a delay.`);
    timeline.reach((last = due));
    first.fire();
    timeline.settle();
    first = firstDue(ports, timers);
  }
}

export function firstDue(
  ports: readonly Pending[],
  timers: Timers | undefined,
): Pending | undefined {
  let first: Pending | undefined = timers?.first?.isDue ? timers.first : undefined;
  for (let i = 0; i < ports.length; i++)
    if (ports[i].isDue && (first === undefined || !isLater(ports[i], first))) first = ports[i];
  return first;
}

const isLater = (a: Pending, b: Pending): boolean =>
  a.due > b.due || (a.due === b.due && a.order > b.order);

/** RxJS's timers in one agent's chain, or in the world: a binary heap from which any can be withdrawn. */
export class Timers {
  private readonly heap: Timer<never>[] = [];
  private added = 0;

  constructor(readonly timeline: Timeline) {}

  get first(): Timer<never> | undefined {
    return this.heap.length > 0 ? this.heap[0] : undefined;
  }

  get size(): number {
    return this.heap.length;
  }

  /** Every timer that waits, in the order set. */
  all(): Timer<never>[] {
    return this.heap.toSorted((a, b) => a.serial - b.serial);
  }

  add(timer: Timer<never>): void {
    timer.timers = this;
    timer.serial = this.added++;
    this.place(timer, this.heap.length);
  }

  remove(timer: Timer<never>): void {
    const last = this.heap.pop() as Timer<never>;
    if (last !== timer) this.place(last, timer.index);
    timer.index = -1;
  }

  /** Fills the gap at `index` with `timer`, sifting it up or down. */
  private place(timer: Timer<never>, index: number): void {
    const { heap } = this;
    const move = (from: number): number => ((heap[(heap[from].index = index)] = heap[from]), from);
    while (index > 0 && precedes(timer, heap[(index - 1) >> 1])) index = move((index - 1) >> 1);
    for (let child; (child = 2 * index + 1) < heap.length; index = move(child)) {
      if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
      if (!precedes(heap[child], timer)) break;
    }
    heap[(timer.index = index)] = timer;
  }
}

const precedes = (a: Timer<never>, b: Timer<never>): boolean =>
  a.due < b.due || (a.due === b.due && a.serial < b.serial);

export class Timer<T> extends Subscription implements SchedulerAction<T>, Pending {
  due = Infinity;
  order = 0.5;
  /** Its place in the order in which its queue's timers were set. */
  serial = 0;
  /** Its place in its queue's heap, or −1. */
  index = -1;
  private state: unknown;

  constructor(
    public timers: Timers,
    private readonly work: (this: never, state: never) => void,
  ) {
    super();
  }

  get isDue(): boolean {
    return this.due <= this.timers.timeline.limit;
  }

  schedule(state?: T, delay = 0): Subscription {
    this.withdraw();
    if (this.closed || delay === Infinity) return this;
    const { timeline } = this.timers;
    this.due = timeline.after(+delay);
    this.order = timeline.unstamped;
    this.state = state;
    this.timers.add(this);
    return this;
  }

  fire(): void {
    this.withdraw();
    this.work.call(this as never, this.state as never);
    if (this.index < 0) this.unsubscribe();
  }

  override unsubscribe(): void {
    this.withdraw();
    super.unsubscribe();
  }

  private withdraw(): void {
    if (this.index >= 0) this.timers.remove(this);
  }
}
