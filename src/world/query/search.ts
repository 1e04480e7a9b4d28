import { fail } from '../../base/errors.js';
import { cos } from '../../base/math.js';
import type { Random } from '../../base/random.js';
import { fromAngle, length, like, subtract, type Vector } from '../../base/vec.js';
import type { Kind } from '../kind.js';
import { NeighbourBuffer, STRIDE } from '../space/neighbour-buffer.js';
import type { Occupancy } from '../space/occupancy.js';
import type { Place, Space } from '../space/space.js';
import { decode } from '../storage/cells.js';
import type { ReferenceColumn } from '../storage/reference-column.js';
import type { Ties } from '../storage/ties.js';
import { Criteria, type QueryInput, type Sought } from './criteria.js';
import { FieldFilter } from './field-filter.js';
import { lineOfSight } from './line-of-sight.js';
import type { Reads } from './reads.js';
import type { SearchableTable } from './searchable-table.js';

/** What a query looks into: a running world, or a snapshot. */
export interface Scope {
  readonly space: Space;
  readonly random: Random;
  readonly ties: Ties;
  /** Who wants to know what is read, if anyone. */
  readonly reads?: Reads | undefined;
  table(kind: Kind): SearchableTable;
  occupied(): Occupancy;
}

/** One query under way: who asks, from where, and what it has found. It is reused. */
export class Search {
  readonly space: Space;
  /** The x, y and z of where the query starts, and then its radius. */
  readonly ball = new Float64Array(4);
  /** Whether it starts from a place at all. */
  placed = false;
  /** The table and the row of the agent that asks, if one does. */
  asker: SearchableTable | undefined = undefined;
  row = -1;
  /** With no asker, the agent from which a query by links starts, if any. */
  anchor: object | undefined = undefined;
  results = new NeighbourBuffer();
  /** For rearranging the results. */
  spare = new NeighbourBuffer();
  /** The table of all the results, or if they may be of several, that of each. */
  table: SearchableTable | undefined = undefined;
  tables: SearchableTable[] = [];
  /** Whether a user's function is looking at the results. A query that it makes takes another search. */
  busy = false;
  private readonly criteria = new Criteria();
  private readonly fields = new FieldFilter();
  private inner: Search | undefined = undefined;

  constructor(readonly scope: Scope) {
    this.space = scope.space;
  }

  /** This search, or if it is busy, one that is not. */
  free(): Search {
    return this.busy ? (this.inner ??= new Search(this.scope)).free() : this;
  }

  fromAgent(table: SearchableTable, row: number): this {
    const { locator } = table;
    this.asker = table;
    this.row = row;
    this.placed = locator !== undefined;
    locator?.read(row, this.ball, table.cellsOf(locator.column, row));
    return this;
  }

  /** Starts from a place, from an agent's links, or from both. */
  fromPlace(place: Place | undefined, anchor?: object): this {
    if (place !== undefined) this.space.read(place, this.ball);
    this.asker = undefined;
    this.anchor = anchor;
    this.placed = place !== undefined;
    return this;
  }

  fromNowhere(): this {
    this.asker = this.anchor = undefined;
    this.placed = false;
    return this;
  }

  /** Where the query starts. It throws if it starts from no place. */
  origin(): Float64Array {
    if (!this.placed) this.refusePlaceless();
    return this.ball;
  }

  place(): Place {
    const ball = this.origin();
    return this.space.placeAt(ball[0], ball[1], ball[2]);
  }

  /** A query's criteria. They last until this search reads another. */
  read(ask: QueryInput, kinds: Sought): Criteria {
    if (ask instanceof Criteria) return ask;
    return this.criteria.read(ask, kinds, this.placed || !!(this.asker ?? this.anchor));
  }

  /** The comparisons that `criteria` make on a table. They last until the next call. */
  filter(table: SearchableTable, criteria: Criteria): FieldFilter {
    return this.fields.bind(criteria, table, this.asker, this.row);
  }

  /** The asker's row if it is in this table, or else −1. */
  except(table: SearchableTable): number {
    return table === this.asker ? this.row : -1;
  }

  random(criteria: Criteria): Random {
    return criteria.random ?? this.scope.random;
  }

  /**
   * Fills `results` with the rows of `table` that meet the criteria, other than its `test` and its
   * `limit`. Returns how many were within `radius`. With `measure` they have their offsets, unless
   * the asker or the kind has no position.
   */
  gather(table: SearchableTable, criteria: Criteria, radius: number, measure: boolean): number {
    const { results } = this;
    this.table = table;
    const sighted = criteria.fov !== undefined || criteria.visible;
    if (radius < Infinity || sighted || (measure && this.placed && table.locator !== undefined)) {
      const ball = this.origin();
      const index = table.located().indexFor((ball[3] = radius));
      if (index !== undefined) index.gather(ball, this.except(table), results);
      else if (!criteria.compares || !this.gatherReferrers(table, criteria)) this.gatherAll(table);
      if (!results.measured && (measure || sighted || index === undefined)) this.measure(table);
    } else if (!criteria.compares || !this.gatherReferrers(table, criteria)) this.gatherAll(table);
    const inRange = results.size;
    if (criteria.compares) this.filter(table, criteria).keepMatching(results);
    if (sighted) this.keepSighted(criteria);
    return inRange;
  }

  /** Keeps those of `results`, found some other way, that meet the criteria, other than `test` and `limit`. */
  refine(table: SearchableTable, criteria: Criteria, measure: boolean): void {
    const sighted = criteria.fov !== undefined || criteria.visible;
    if (criteria.compares) this.filter(table, criteria).keepMatching(this.results);
    if (measure || sighted || criteria.within < Infinity) {
      this.origin()[3] = criteria.within;
      this.measure(table);
    }
    if (sighted) this.keepSighted(criteria);
  }

  /** One row as an agent, with its offset if it can have one. */
  agentIn(table: SearchableTable, row: number): object {
    const { results } = this;
    results.rows[0] = row;
    results.size = 1;
    results.measured = false;
    this.ball[3] = Infinity;
    if (this.placed && table.locator !== undefined) this.measure(table);
    return table.agent(results, 0);
  }

  /** Makes `spare` the results. They are of one `table`, or else each is of its own. */
  swap(table: SearchableTable | undefined, tables: SearchableTable[]): void {
    this.spare = this.trade(this.spare);
    this.table = table;
    this.tables = tables;
  }

  /** Hands over the results, in exchange for another buffer, which saves copying them. */
  trade(buffer: NeighbourBuffer): NeighbourBuffer {
    const { results } = this;
    this.results = buffer;
    return results;
  }

  idAt(index: number): number {
    return this.tableAt(index).ids.data[this.results.rows[index]];
  }

  tableAt(index: number): SearchableTable {
    return this.table ?? this.tables[index];
  }

  /** One of the results as an agent. */
  agentAt(index: number): object {
    return this.tableAt(index).agent(this.results, index);
  }

  /** Keeps the results for which `passes` holds. It may make queries of its own. */
  keep(passes: (index: number) => boolean): void {
    this.busy = true;
    try {
      this.results.keep(passes);
    } finally {
      this.busy = false;
    }
  }

  /** Whether the terrain leaves a line of sight along an offset. */
  sees(offset: Vector): boolean {
    const from = this.place() as Vector;
    const { space } = this;
    if (!space.terrain) return true;
    const to = space.reach(from, offset);
    const hit = space.terrain.raycast(from, to);
    // Among hexagons, terrain measures in columns and rows, and an offset does not.
    return !hit || hit.distance >= length(space.discrete ? subtract(to, from) : offset);
  }

  private gatherAll(table: SearchableTable): void {
    const { results } = this;
    const except = this.except(table);
    results.reserve(table.visible);
    const { rows } = results;
    let size = 0;
    for (let row = 0; row < table.visible; row++)
      if (row !== except && table.isVisible(row)) rows[size++] = row;
    results.size = size;
    results.measured = false;
  }

  /** Finds the rows that refer to one agent, if the criteria ask for that, and says whether they do. */
  private gatherReferrers(table: SearchableTable, criteria: Criteria): boolean {
    const { reference } = this.filter(table, criteria);
    if (reference === undefined) return false;
    const { results } = this;
    const rows = (reference.column as ReferenceColumn).referrers(reference.cell as number);
    const except = this.except(table);
    results.reserve(rows.length);
    results.size = 0;
    results.measured = false;
    for (const row of rows)
      if (row !== except && row < table.visible && table.isVisible(row))
        results.rows[results.size++] = row;
    return true;
  }

  private measure(table: SearchableTable): void {
    const { seen, width } = table.located().column;
    this.space.measure(this.ball, seen, width, this.results);
  }

  private keepSighted({ fov, facing, visible }: Criteria): void {
    const { offsets } = this.results;
    if (fov !== undefined && fov < 2 * Math.PI) {
      const direction = facing ?? this.ownDirection();
      inView(this.results, typeof direction === 'number' ? fromAngle(direction) : direction, fov);
    }
    if (!visible) return;
    const from = this.place() as Vector;
    this.keep((index) => {
      const at = index * STRIDE;
      return this.sees(like(from, offsets[at], offsets[at + 1], offsets[at + 2]));
    });
  }

  private ownDirection(): Vector {
    const { asker, row } = this;
    const [heading, velocity] = ['heading', 'velocity'].map((name) => {
      const column = asker?.find(name);
      return column && decode(column.spec, (asker as SearchableTable).cellsOf(column, row), row);
    });
    return (
      lineOfSight(heading as number | undefined, velocity as Vector | undefined) ??
      fail('A field of view needs facing, or an asker with a heading or a velocity.')
    );
  }

  private refusePlaceless(): never {
    this.asker?.located();
    return fail('This query needs a place to start from. Ask it of at(place), or of an agent.');
  }
}

/** An asker that faces nowhere, as when at rest, sees all around. */
function inView(results: NeighbourBuffer, direction: Vector, fov: number): void {
  const least = (cos(fov / 2) - 1e-15) * length(direction);
  const { x, y, z = 0 } = direction;
  const { offsets } = results;
  results.keep((index) => {
    const at = index * STRIDE;
    const dx = offsets[at];
    const dy = offsets[at + 1];
    const dz = offsets[at + 2];
    return dx * x + dy * y + dz * z >= least * Math.sqrt(dx * dx + dy * dy + dz * dz);
  });
}
