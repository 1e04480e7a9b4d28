import FlatQueue from 'flatqueue';
import type { NumberColumn } from '../../../../world/storage/column.js';
import type { Table } from '../../../../world/storage/table.js';

/** The times at which the agents of a table are due for one behaviour. */
export interface DueTimes {
  readonly table: Table;
  readonly due: NumberColumn;
}

/**
 * The pending events in order of time: a binary heap over the columns of due times, which alone are in
 * the snapshot. An event that is cancelled or moved stays in the heap, and is skipped when it comes up.
 *
 * An event is one number, which orders those of one instant: by the agent's id, then by behaviour.
 */
export class Agenda {
  /** The row of the agent whose event `isPending` last found. */
  row = 0;
  private heap = new FlatQueue<number>(0);

  constructor(private readonly behaviours: readonly DueTimes[]) {}

  /** The time of the first entry, which may have been cancelled. */
  get next(): number {
    return this.heap.peekValue() ?? Infinity;
  }

  /** The event must be in its column already. */
  add(behaviour: number, id: number, due: number): void {
    const { heap } = this;
    if (heap.length < heap.capacity) heap.push(id * this.behaviours.length + behaviour, due);
    else this.rebuild();
  }

  behaviourOf(event: number): number {
    return event % this.behaviours.length;
  }

  isPending(event: number, time: number): boolean {
    const behaviour = this.behaviourOf(event);
    const { table, due } = this.behaviours[behaviour];
    const row = (this.row = table.rowOf((event - behaviour) / this.behaviours.length));
    return row >= 0 && due.data[row] === time && table.dead[row] === 0;
  }

  /** Takes out the first entry. */
  take(): number {
    return this.heap.pop() as number;
  }

  /** Takes out the other entries at the time of `first`, and gives all that are pending, once each and in order. */
  takeTied(first: number, time: number): number[] {
    const events = [first];
    while (this.next === time) events.push(this.take());
    sortUnique(events);
    return events.filter((event) => this.isPending(event, time));
  }

  /** Fills the heap from the columns. That visits every agent, so it leaves room in proportion to them. */
  rebuild(): void {
    const { behaviours } = this;
    let [pending, agents] = [0, 0];
    for (const { table, due } of behaviours) {
      agents += table.count;
      for (let row = 0; row < table.count; row++) pending += +(due.data[row] < Infinity);
    }
    const capacity = 2 * pending + (agents >> 2) + 16;
    const heap = (this.heap = new FlatQueue<number>(capacity, Float64Array, Float64Array));
    behaviours.forEach(({ table: { count, ids }, due: { data } }, behaviour) => {
      for (let row = 0; row < count; row++)
        if (data[row] >= 0 && data[row] < Infinity)
          heap.push(ids.data[row] * behaviours.length + behaviour, data[row]);
    });
  }
}

/** Sorts numbers in place, and drops repeats. Most lists here have one or two, for which `sort` is slow. */
export function sortUnique(list: number[]): void {
  if (list.length > 16)
    Float64Array.from(list)
      .sort()
      .forEach((value, i) => (list[i] = value));
  let size = 0;
  for (let i = 0; i < list.length; i++) {
    const value = list[i];
    let at = size;
    while (at > 0 && list[at - 1] > value) at--;
    if (at > 0 && list[at - 1] === value) continue;
    for (let j = size++; j > at; j--) list[j] = list[j - 1];
    list[at] = value;
  }
  while (list.length > size) list.pop();
}
