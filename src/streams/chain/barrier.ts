import type { LiveTable } from '../../world/turn/live-table.js';
import type { Driver } from './context.js';
import type { Gate, Segment } from './flow.js';
import type { Step } from './step.js';
import type { Ending } from './transducer.js';

interface Waiter {
  table: LiveTable;
  id: number;
  /** Valid only in the stage in which the waiter was made. */
  row: number;
  segment: Segment;
  step: Step;
  /** Whether the step has run. */
  after: boolean;
  value: unknown;
}

/** The phases of a simultaneous stage: everyone speaks on a channel, and then everyone hears. */
export class Barrier implements Gate {
  /** By channel, in the order of their phases. */
  readonly #waiting = new Map<string, Waiter[]>();
  readonly #passed = new Set<string>();
  /** Those who came to a channel after its phase, and speak in the next tick. */
  #late: Waiter[] = [];
  /** The ids of the agents in each list of waiters. Only a completion needs them, so they are gathered then. */
  readonly #ids = new Map<Waiter[], { ids: Set<number>; counted: number }>();

  constructor(
    private readonly driver: Driver,
    channels: Iterable<string>,
  ) {
    for (const channel of channels) this.#waiting.set(channel, []);
  }

  /** Starts a stage. The chains that reached a channel too late in the last tick go on now. */
  open(): void {
    if (this.#passed.size > 0) this.#passed.clear();
    if (this.#ids.size > 0) this.#ids.clear();
    if (this.#late.length === 0) return;
    for (const waiter of this.#late.splice(0))
      this.#resume({ ...waiter, row: waiter.table.rowOf(waiter.id) });
  }

  deferIfLate(segment: Segment, step: Step, value: unknown): boolean {
    if (!this.#passed.has(step.channel as string)) return false;
    this.driver.hiddenState = true;
    this.#late.push(this.#waiter(segment, step, false, value));
    return true;
  }

  wait(segment: Segment, step: Step, value: unknown): void {
    const channel = step.channel as string;
    if (!this.#waiting.has(channel)) this.#waiting.set(channel, []);
    this.#waiting.get(channel)?.push(this.#waiter(segment, step, true, value));
  }

  holdBack(segment: Segment, step: Step, ending: Ending): boolean {
    const channel = step.channel as string;
    const late = this.#passed.has(channel);
    const waiters = late ? this.#late : (this.#waiting.get(channel) ?? []);
    const known = this.#ids.get(waiters) ?? { ids: new Set(), counted: 0 };
    this.#ids.set(waiters, known);
    while (known.counted < waiters.length) known.ids.add(waiters[known.counted++].id);
    const waiter = this.#waiter(segment, step, !late, ending);
    return known.ids.has(waiter.id) && waiters.push(waiter) > 0;
  }

  /** Runs each channel's phase in turn. */
  release(): void {
    for (const [channel, waiters] of this.#waiting) {
      if (waiters.length === 0) continue;
      this.#passed.add(channel);
      this.driver.channels.clear();
      this.driver.runtime.turn.beginPhase();
      for (const waiter of waiters.splice(0)) this.#resume(waiter);
      this.release();
      return;
    }
  }

  #waiter(segment: Segment, step: Step, after: boolean, value: unknown): Waiter {
    const table = this.driver.runtime.turn.actor as LiveTable;
    const row = table.actorRow;
    return { table, id: table.ids.data[row], row, segment, step, after, value };
  }

  #resume({ table, row, segment, step, after, value }: Waiter): void {
    if (row < 0 || table.dead[row]) return;
    this.driver.open(table, row);
    segment.resume(step, after, value);
  }
}
