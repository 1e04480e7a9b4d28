/**
 * All that the built-in deciders may import of the engine's inside. They read columns directly because
 * their code meets every kind: V8 cannot inline field accessors there, and would allocate each vector.
 */
import type { Vec3 } from '../base/vec.js';
import type { World } from './agent.js';
import type { Criteria, Sought } from './query/criteria.js';
import type { Search } from './query/search.js';
import { select } from './query/select.js';
import type { NumberColumn } from './storage/column.js';
import type { Table } from './storage/table.js';
import type { DecisionScope } from './turn/decision-scope.js';
import { AgentHandle } from './turn/handle.js';
import type { Handle, LiveTable } from './turn/live-table.js';
import { running } from './turn/turn.js';

export { lineOfSight } from './query/line-of-sight.js';
export { NeighbourBuffer, STRIDE } from './space/neighbour-buffer.js';
export { exactly } from './terrain/exactly.js';
export type { SolidLocator } from './solid/solid-locator.js';
export type { DecisionScope, LiveTable, NumberColumn };

/** The query that a sensor asks. */
export interface Question {
  verb: 'near' | 'nearest';
  kinds: Sought;
  criteria: Criteria;
}

const QUESTION = Symbol('question');

/** Notes that `sensor` does nothing but ask this question, and returns it. */
export const asking = <S extends object>(sensor: S, question: Question): S =>
  Object.assign(sensor, { [QUESTION]: question });

export const questionOf = (sensor: object): Question | undefined =>
  (sensor as { [QUESTION]?: Question })[QUESTION];

/** Asks a question for the agent of a row. The answer is rows, with no agent made for any, and lasts until the next query. */
export function rowsFor(
  table: LiveTable,
  row: number,
  { verb, kinds, criteria }: Question,
): Search {
  const search = table.search(row);
  const { limit } = criteria;
  select(search, kinds, criteria, true, verb === 'nearest' ? Math.min(limit, 1) : limit);
  return search;
}

/** The world now stepping, if any. */
export const currentWorld = (): World | undefined => running.turn?.world;

/** What the deciders of the run now stepping share, if any run is. */
export const currentDecisions = (): DecisionScope | undefined => running.turn?.decisions;

/** Calls `check` once, when every stage of the tick now being made has run. */
export const checkAtTickEnd = (check: () => void): void =>
  void running.turn?.tickChecks.push(check);

/** The id of the agent whose turn it is, if any. */
export function currentId(): number | undefined {
  const table = running.turn?.actor;
  return table?.ids.data[table.actorRow];
}

export const isLive = (thing: unknown): boolean => thing instanceof AgentHandle;

export const tableOf = (agent: object): LiveTable => (agent as Handle).$table;

/** Forgets where this callback has found anyone, so that the next query can ask from elsewhere. */
export const forgetOffsets = (agent: object): void => tableOf(agent).relations.forget();

/** The row of a live agent, whose vectors can then be read. */
export function rowOf(agent: object): number {
  const { $table: table, $row: row } = agent as Handle;
  table.turn.sync();
  return table.readable(row);
}

/** Reads and writes one vector field of one table's agents, as its accessor would. */
export class VectorField {
  /** Absent if the kind has no such vector. */
  readonly column: NumberColumn | undefined;

  constructor(
    readonly table: Table,
    name: string,
  ) {
    const column = table.find(name);
    this.column = column && column.width > 1 ? (column as NumberColumn) : undefined;
  }

  /** Copies the vector, or zero if the kind has none. */
  read(row: number, into: Vec3): void {
    const { column } = this;
    if (column === undefined) return void (into.x = into.y = into.z = 0);
    const { width } = column;
    const cells = this.table.cellsOf(column, row);
    const at = Math.imul(row, width);
    into.x = cells[at];
    into.y = cells[at + 1];
    into.z = width > 2 ? cells[at + 2] : 0;
  }

  /** The row must be `movable`. It is not for `position`, whose changes the indexes must follow. */
  write(row: number, from: Vec3): void {
    const column = this.column as NumberColumn;
    const { x, y, z } = from;
    if (!Number.isFinite(x + y + z)) column.refuseVector(from);
    axes[0] = x;
    axes[1] = y;
    axes[2] = z;
    column.putAxes(row, axes);
  }
}

const axes = new Float64Array(3);
