import type { FieldSpec } from '../../../../world/fields.js';
import type { Kind } from '../../../../world/kind.js';
import type { Runtime } from '../../../../world/runtime.js';
import type { NumberColumn } from '../../../../world/storage/column.js';
import type { MemoryData } from '../../../../world/storage/memories.js';
import { columnIndexOf } from '../../../../world/storage/memory-binding.js';
import type { Timetable } from '../../../../world/storage/timetable.js';
import type { LiveTable } from '../../../../world/turn/live-table.js';
import type { Slots } from '../../slots.js';
import type { Agenda, DueTimes } from './agenda.js';
import type { ChangesByTable, TableChanges } from './changes.js';

/** How the names of alarms' memories begin. */
export const ALARM_MEMORY = 'alarm:';

/** The declaration of a memory that holds a number. */
export const numberSpec = (initial: number): FieldSpec =>
  Object.freeze({ type: 'number', default: initial });

/** Due times that start as never. */
export const NEVER = /* @__PURE__ */ numberSpec(Infinity);

/** What a process needs of its stage. */
export interface ProcessStage {
  readonly runtime: Runtime;
  readonly slots: Slots;
  readonly agenda: Agenda;
  readonly changes: ChangesByTable;
  readonly kind: Kind<unknown>;
  /** The behaviour's place in the stage. */
  readonly index: number;
}

/**
 * The times at which a behaviour is due for its agents, kept as one of their memories. In this base
 * class only an alarm sets them. `Renewal` and `Poisson` draw their own.
 */
export class Process implements Timetable, DueTimes {
  readonly kind: Kind<unknown>;
  table!: LiveTable;
  due!: NumberColumn;
  protected changes!: TableChanges;
  /** The store's epoch when the columns were found, and when the stage last began. */
  private epoch: object | undefined = undefined;
  private started: object | undefined = undefined;

  constructor(
    protected readonly stage: ProcessStage,
    protected readonly memory: Omit<MemoryData, 'cells'>,
    readonly alarm: Timetable['alarm'] = undefined,
  ) {
    this.kind = stage.kind;
  }

  /** Must precede the first stage after the store was filled. */
  start(): void {
    this.started = this.attach();
    this.changes = this.stage.changes.of(this.table);
    // A time has passed unheeded if the run went on for a while without this behaviour.
    const { now } = this.stage.runtime.store;
    const { data } = this.due;
    for (let row = 0; row < this.table.count; row++)
      if (data[row] < now && data[row] !== this.memory.spec.default)
        this.due.putUnwatched(row, this.overdue(now));
  }

  dueAt(row: number): number {
    // Looking must leave no trace in the snapshot, as a new column would.
    const column = this.stage.runtime.store.table(this.kind).memories.named(this.memory.name);
    return (column?.data[row] as number | undefined) ?? Infinity;
  }

  change(row: number, time: number): void {
    const epoch = this.attach();
    if (this.due.data[row] === time) return;
    this.due.putNumber(row, time);
    if (this.started === epoch) this.enter(row, time);
  }

  /** Clears an agent's event, which is now due, and says whether its behaviour is to run. */
  fire(row: number): boolean {
    this.due.putNumber(row, this.memory.spec.default);
    return true;
  }

  /** What takes the place of a due time that has passed. */
  protected overdue(now: number): number {
    return now;
  }

  protected enter(row: number, time: number): void {
    const { agenda, index } = this.stage;
    if (time < Infinity) agenda.add(index, this.table.ids.data[row], time);
  }

  private attach(): object {
    const { store } = this.stage.runtime;
    if (this.epoch !== store.epoch) {
      const { memories } = (this.table = store.table(this.kind));
      this.due = memories.columns[columnIndexOf(memories, this.memory)] as NumberColumn;
    }
    return (this.epoch = store.epoch);
  }
}
