import { immutable } from '../../base/plain.js';
import type { FieldSpec } from '../../world/fields.js';
import type { DataColumn, NumberColumn } from '../../world/storage/column.js';
import type { LiveTable } from '../../world/turn/live-table.js';

/** What an operator keeps for each agent. Numbers start as 0, and values as `undefined`. */
export interface Layout {
  /** Whether it has a timer, and whether that first fires as the agent's chain starts. */
  readonly timer?: 'idle' | 'starting';
  readonly numbers?: readonly string[];
  readonly values?: readonly string[];
}

/** How the names of operators' memories begin. */
export const OPERATOR_MEMORY = 'operator:';

const NUMBER: FieldSpec = immutable({ type: 'number', default: 0 });
const VALUE: FieldSpec = immutable({ type: 'data', default: undefined });
/** The due time, and the order among equals. */
const TIMERS = immutable({
  idle: { type: 'numbers', default: [Infinity, 0] },
  starting: { type: 'numbers', default: [-Infinity, 0] },
} as const);

/** The memories in which one use of an operator keeps its state, in one run. */
export class Slot {
  table!: LiveTable;
  timer: NumberColumn | undefined = undefined;
  numbers: NumberColumn[] = [];
  values: DataColumn[] = [];
  private serial = -1;

  constructor(
    readonly name: string,
    /** Its index among the model's slots, which orders those of one chain. */
    readonly place: number,
    private readonly layout: Layout,
  ) {}

  /** Finds its columns in `table`, and makes those that are missing. */
  attach(table: LiveTable): this {
    const { memories } = table;
    if (memories.serial === this.serial) return this;
    const { timer, numbers = [], values = [] } = this.layout;
    const column = <C>(part: string, spec: FieldSpec): C =>
      memories.named(`${OPERATOR_MEMORY}${this.name}.${part}`, spec) as C;
    this.table = table;
    this.serial = memories.serial;
    this.timer = timer && column<NumberColumn>('timer', TIMERS[timer]);
    this.numbers = numbers.map((part) => column(part, NUMBER));
    this.values = values.map((part) => column(part, VALUE));
    return this;
  }

  /** Puts one agent's state back to its start. */
  reset(row: number): void {
    for (const column of [this.timer, ...this.numbers, ...this.values]) column?.reset(row);
  }
}
