import type { NumberColumn } from '../../world/storage/column.js';
import type { AgentHandle } from '../../world/turn/handle.js';
import { context } from './context.js';
import { flowOn, note, type Segment } from './flow.js';
import type { Slot } from './slot.js';
import type { Timeline } from './timeline.js';
import type { Pending } from './timers.js';
import { COMPLETION, type Ending, type Port, type Transducer } from './transducer.js';

/** Joins a transducer to its slot, and to its place in a segment. */
export class StepPort implements Port, Pending {
  readonly transducer: Transducer;
  readonly slot: Slot;

  constructor(
    public segment: Segment,
    public index: number,
    readonly timeline: Timeline,
  ) {
    const { transducer, slot } = segment.steps[index];
    this.transducer = transducer as Transducer;
    this.slot = slot as Slot;
  }

  get self(): AgentHandle {
    const { table } = this.slot;
    return table.handle(table.actorRow) as AgentHandle;
  }

  get isDue(): boolean {
    return this.due <= this.timeline.limit && this.segment.takes(this.index + 1);
  }

  get due(): number {
    const { timer, table } = this.slot;
    return (timer as NumberColumn).data[2 * table.actorRow];
  }

  get order(): number {
    const { timer, table } = this.slot;
    return (timer as NumberColumn).data[2 * table.actorRow + 1];
  }

  get waiting(): boolean {
    const { timer, table } = this.slot;
    return (timer as NumberColumn).data[2 * table.actorRow] < Infinity;
  }

  get finished(): boolean {
    return this.transducer.finished?.(this) === true;
  }

  number(index: number): number {
    const { numbers, table } = this.slot;
    return numbers[index].data[table.actorRow];
  }

  setNumber(index: number, value: number): void {
    const { numbers, table } = this.slot;
    numbers[index].data[table.actorRow] = value;
    numbers[index].touch(table.actorRow);
  }

  value<T>(index: number): T {
    const { values, table } = this.slot;
    return values[index].data[table.actorRow] as T;
  }

  setValue(index: number, value: unknown): void {
    const { values, table } = this.slot;
    values[index].data[table.actorRow] = value;
    values[index].touch(table.actorRow);
  }

  wakeIn(milliseconds: number): void {
    const { timeline } = this;
    this.wakeAt(timeline.after(milliseconds), timeline.stamp());
  }

  wakeAt(due: number, order: number): void {
    const timer = this.slot.timer as NumberColumn;
    const row = this.slot.table.actorRow;
    timer.data[2 * row] = due;
    timer.data[2 * row + 1] = order;
    timer.touch(row);
  }

  emit(value: unknown): void {
    const { segment, index } = this;
    const { table } = this.slot;
    if (table.turn.dirty) table.turn.finish();
    if (context.trace !== undefined) note(segment.steps[index], value ?? null);
    flowOn(segment, index + 1, table, value);
  }

  end(ending: Ending): void {
    if (this.slot.timer) this.wakeAt(Infinity, 0);
    this.segment.detach();
    flowOn(this.segment, this.index + 1, this.slot.table, ending);
  }

  /** Takes its source's ending. A completion waits while the transducer is busy. */
  receive(ending: Ending): void {
    const { flush, busy, absorbs } = this.transducer;
    flush?.(this, ending);
    if (absorbs) this.segment.detach();
    else if (ending.failed || !busy?.(this)) this.end(ending);
    else this.setNumber(this.slot.numbers.length - 1, 1);
  }

  fire(): void {
    this.wakeAt(Infinity, 0);
    this.call(this.transducer.wake);
  }

  poll(): void {
    this.call(this.transducer.poll);
  }

  /** Calls the transducer outside any of RxJS's operators, and then lets a waiting completion go. */
  private call(work: Transducer['wake']): void {
    const { subscription } = context;
    const { busy } = this.transducer;
    const last = this.slot.numbers.length - 1;
    if (subscription !== undefined) context.subscription = undefined;
    work?.(this);
    if (busy !== undefined && this.number(last) === 1 && !busy(this)) {
      this.setNumber(last, 0);
      this.end(COMPLETION);
    }
    if (subscription !== undefined) context.subscription = subscription;
  }
}

/** A segment's ports, each at the index of its step. */
export const portsOf = (segment: Segment, timeline: Timeline): StepPort[] =>
  segment.steps.map(({ transducer }, i) => (transducer && new StepPort(segment, i, timeline))!);

/** Whether none of these ports has finished at or after the step at `from`. */
export function noneFinished(finishers: readonly StepPort[], from: number): boolean {
  for (let i = 0; i < finishers.length; i++)
    if (finishers[i].index >= from && finishers[i].finished) return false;
  return true;
}
