import { fail, show } from '../../base/errors.js';
import {
  isLive,
  NeighbourBuffer,
  rowOf,
  rowsFor,
  STRIDE,
  tableOf,
  type LiveTable,
  type Question,
} from '../../world/internal.js';
import { kinematicsOf, type Kinematics } from './kinematics.js';
import { MutableVec3 } from './mutable-vec3.js';
import { NeighbourColumn } from './neighbour-column.js';
import type { Thing } from './types.js';

/** Where a neighbour's squared distance lies, after its offset. */
export const SQUARED = 3;

/** A function that lists neighbours, with the query that it asks if it is a sensor of one kind. */
export interface NeighbourSource {
  readonly list: (self: unknown, input: unknown) => readonly Thing[];
  readonly question: Question | undefined;
  /** Names the behaviour in errors. */
  readonly what: string;
}

/** What a neighbourhood needs of the agent at its centre. */
interface Observer {
  readonly table: LiveTable;
  readonly row: number;
  readonly inputChanges: number;
  readonly self: { readonly id: number };
  readonly input: unknown;
  relate(place: MutableVec3): MutableVec3;
}

const scratch = new MutableVec3();

/** An agent's neighbours as flat numbers. The object is reused, so copy what you keep. */
export class Neighbourhood {
  /** How many neighbours there are. Their indexes count from 0. */
  count = 0;
  /** Four numbers for each neighbour: the x, y and z of its offset, and its squared distance. */
  offsets = new Float64Array(0);
  #found = new NeighbourBuffer();
  /** The table that the rows of `#found` are in. Without one, the neighbours are `#things`. */
  #table: LiveTable | undefined = undefined;
  readonly #things: Thing[] = [];
  readonly #columns: NeighbourColumn[] = [];
  /** The function and the input that it was gathered for. */
  #list: unknown = undefined;
  #inputChanges = -1;
  #fields: Kinematics | undefined = undefined;

  /** Sets `out` to the mean offset, which leads to the neighbours' centre, and returns it. */
  centre(out: MutableVec3): MutableVec3 {
    const { offsets, count } = this;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = 0, end = count << 2; at < end; at += 4) {
      x += offsets[at];
      y += offsets[at | 1];
      z += offsets[at | 2];
    }
    return out.set(x / count, y / count, z / count);
  }

  /**
   * One field of all the neighbours, which holds numbers, booleans or vectors. Ask once, before the
   * loop over them. Neighbours that have no `velocity` are at rest.
   */
  column(field: string): NeighbourColumn {
    const columns = this.#columns;
    let i = 0;
    while (i < columns.length && columns[i].name !== field) i++;
    const column = (columns[i] ??= new NeighbourColumn(field));
    const { rows } = this.#found;
    return this.#table ? column.view(this.#table, rows) : column.copy(this.#things, rows);
  }

  /** @internal Whether it already holds what `list` gives for the present input. */
  isOf(list: unknown, inputChanges: number): boolean {
    return this.#list === list && this.#inputChanges === inputChanges;
  }

  /** @internal */
  gather(me: Observer, source: NeighbourSource): this {
    // A behaviour that `list` calls must not take the last turn's neighbours for its own.
    this.#list = undefined;
    if (source.question) this.#query(me, source.question);
    else this.#call(me, source);
    this.count = this.#found.size;
    this.offsets = this.#found.offsets;
    this.#list = source.list;
    this.#inputChanges = me.inputChanges;
    return this;
  }

  #query(me: Observer, question: Question): void {
    const search = rowsFor(me.table, me.row, question);
    (this.#table = search.tableAt(0) as LiveTable).located();
    this.#found = search.trade(this.#found);
  }

  #call(me: Observer, { list, what }: NeighbourSource): void {
    const others = list(me.self, me.input);
    if (!Array.isArray(others))
      fail(`The neighbours of ${what} must be a list, as near() gives, not ${show(others)}.`);
    this.#found.reserve(others.length);
    const { offsets, rows } = this.#found;
    const { id } = me.self;
    let count = 0;
    for (const other of others as Thing[]) {
      if (other.id === id) continue;
      const live = isLive(other) && (this.#fields = kinematicsOf(tableOf(other), this.#fields));
      if (!(live ? live.position.column : other.position))
        fail(`Each neighbour of ${what} needs a position.`);
      if (live) live.position.read(rowOf(other), scratch);
      else scratch.read(other.position);
      me.relate(scratch).store(offsets, count * STRIDE);
      offsets[count * STRIDE + SQUARED] = scratch.dot(scratch);
      this.#things[count] = other;
      rows[count] = count++;
    }
    this.#table = undefined;
    this.#found.size = this.#things.length = count;
  }
}
