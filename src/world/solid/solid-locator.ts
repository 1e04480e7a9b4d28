import { fail, positive } from '../../base/errors.js';
import { finite } from '../../base/finite.js';
import { grown } from '../../base/grown.js';
import type { Vec2, Vector } from '../../base/vec.js';
import { NeighbourBuffer } from '../space/neighbour-buffer.js';
import type { Occupancy } from '../space/occupancy.js';
import type { Place } from '../space/space.js';
import { vectorIn } from '../storage/cells.js';
import type { NumberColumn } from '../storage/column.js';
import { keptRoute } from '../storage/kept-route.js';
import { Locator } from '../storage/locator.js';
import type { Obstacles } from '../terrain/obstacles.js';
import type { Piece } from '../terrain/piece.js';
import type { LiveTable } from '../turn/live-table.js';
import { REACH, slack, type Discs } from './discs.js';
import { ARRIVING, PendingMoves, SETTLED, WAITING } from './pending-moves.js';
import type { Placer } from './placer.js';
import { routeFor } from './route.js';
import type { Slider } from './slider.js';
import { Walls } from './walls.js';

/** What the solid kinds of one run share. */
export interface Surroundings {
  readonly kinds: readonly Discs[];
  readonly slider: Slider;
  readonly placer: Placer;
}

/** A wrapped axis is at least this many radii long, so that a body can meet another only one way round. */
const LEAST_LAP = 8;
const NONE: readonly number[] = [];

/**
 * The positions of a solid kind. In a sequential stage each move and birth is made good at once. In a
 * simultaneous one the agent sees itself where it asked to be, and its moves are kept for the stage's end.
 */
export class SolidLocator extends Locator implements Discs {
  override radii = new Float64Array(0);
  largest = 0;
  readonly moves = new PendingMoves();
  readonly velocities: NumberColumn | undefined;
  readonly sizes: NumberColumn | undefined;
  private compactions = -1;
  /** The rows whose radius field has been written since the last `resize`. */
  private readonly written = new Set<number>();
  private readonly watcher = { note: (row: number): void => void this.written.add(row) };
  readonly found = new NeighbourBuffer();
  private readonly walls: Walls;
  private readonly goal = new Float64Array(3);
  private readonly step = new Float64Array(3);
  private readonly place: Vec2 = { x: 0.5, y: 0.5 };

  constructor(
    readonly table: LiveTable,
    occupancy: Occupancy,
    private readonly radius: number | string,
    readonly surroundings: Surroundings,
  ) {
    super(table, table.located().column, table.space, occupancy);
    this.walls = new Walls(table.space);
    const velocity = table.find('velocity');
    this.velocities = velocity?.spec.type === 'vec2' ? (velocity as NumberColumn) : undefined;
    this.sizes = typeof radius === 'string' ? (table.column(radius) as NumberColumn) : undefined;
    this.watchSizes();
  }

  override moveTo(row: number, place: Place): void {
    const { goal, step } = this;
    const { space } = this.table;
    const { data } = this.column;
    space.readGoal(place, goal);
    // Set-up places bodies. A line from the random place of a birth would end at whatever lay between.
    if (this.table.turn.store.tick === 0) return this.teleport(row, this.placeAt(goal));
    step[0] = space.shortest(goal[0] - data[2 * row], space.periods[0]);
    step[1] = space.shortest(goal[1] - data[2 * row + 1], space.periods[1]);
    this.travel(row);
  }

  override moveBy(row: number, by: Vector, times: number): void {
    const { goal, step } = this;
    const { space } = this.table;
    space.shift(this.read(row, goal, this.column.data), by, times);
    if (!Number.isFinite(goal[0] + goal[1] + goal[2]))
      this.column.refuseVector(space.placeAt(goal[0], goal[1], goal[2]));
    space.fit(goal);
    step[0] = by.x * times;
    step[1] = by.y * times;
    this.travel(row);
  }

  /** It takes each leg of the route in turn, since the straight line to its end may cross a wall. */
  override moveToward(row: number, goal: Place, distance: number): boolean {
    const { space } = this.table;
    const terrain = space.terrain as Obstacles | undefined;
    const here = (): Vec2 => vectorIn(this.column.data, 2, row);
    const ends = [here(), goal as Vector] as const;
    const route = terrain
      ? keptRoute(this.table, row, ends, terrain, () => this.route(row, terrain, ...ends))
      : [goal as Vector];
    let left = distance;
    for (const waypoint of route ?? []) {
      const leg = space.distance(here(), waypoint);
      if (leg > left) {
        this.moveBy(row, space.offset(here(), waypoint), left / leg);
        return false;
      }
      this.moveTo(row, waypoint);
      left -= leg;
      if (space.distance(here(), waypoint) > slack(this.radii[row])) return false;
    }
    return route !== undefined;
  }

  route(row: number, terrain: Obstacles, from: Vector, to: Vector): readonly Vector[] | undefined {
    return routeFor(this, row, terrain, from, to);
  }

  teleport(row: number, place: Place): void {
    const { goal, table } = this;
    table.space.read(place, goal);
    if (table.dead[row] !== 0) return this.put(row, goal);
    if (table.sequential) this.surroundings.placer.findRoom(this, row, goal);
    this.put(row, goal);
    if (!table.sequential) this.moves.start(row, ARRIVING, this.column.data);
  }

  override add(row: number, place: Place, chosen: boolean): void {
    const { goal, table } = this;
    this.reserve();
    this.readRadius(row);
    table.space.read(place, goal);
    if (table.sequential) this.surroundings.placer.findRoom(this, row, goal, !chosen);
    else if (!chosen) this.unplaced.add(row);
    this.enter(row, goal);
    if (!table.sequential) this.moves.start(row, ARRIVING, this.column.data);
  }

  override remove(row: number): void {
    this.surroundings.placer.forget();
    super.remove(row);
  }

  override begin(): void {
    super.begin();
    if (this.compactions !== this.table.compactions) this.measure();
    this.watchSizes();
  }

  around(ball: Float64Array, usual: number, except: number): NeighbourBuffer {
    const { found, table } = this;
    const index = this.indexFor(usual);
    if (index !== undefined) {
      index.gather(ball, except, found);
      return found;
    }
    found.reserve(table.visible);
    found.size = 0;
    for (let row = 0; row < table.visible; row++)
      if (row !== except && table.isVisible(row)) found.rows[found.size++] = row;
    table.space.measure(ball, this.column.seen, 2, found);
    return found;
  }

  wallsNear(point: Float64Array): readonly Piece[] {
    return this.walls.near(point, REACH * this.largest);
  }

  /** Reads every radius again. */
  measure(): void {
    const { table } = this;
    this.reserve();
    this.written.clear();
    this.compactions = table.compactions;
    this.largest = 0;
    for (let row = 0; row < table.count; row++) if (table.dead[row] === 0) this.readRadius(row);
  }

  /** Reads the radii that have been written, and returns the rows that have grown. */
  resize(): readonly number[] {
    const { written, table, radii } = this;
    if (written.size === 0) return NONE;
    const rows = [...written].filter((row) => table.dead[row] === 0).sort((a, b) => a - b);
    written.clear();
    this.surroundings.placer.forget();
    return rows.filter((row) => radii[row] < this.readRadius(row));
  }

  /** Writes a position, whatever is there. */
  put(row: number, point: Float64Array): void {
    this.surroundings.placer.forget();
    super.moveTo(row, this.placeAt(point));
  }

  /** Writes the position of a row that no index holds. */
  enter(row: number, point: Float64Array): void {
    super.add(row, this.placeAt(point), true);
  }

  private travel(row: number): void {
    const { goal, step, table, moves } = this;
    if (table.dead[row] !== 0) return this.put(row, goal);
    if (table.sequential) {
      const { slider } = this.surroundings;
      slider.slide(this, row, step, 0);
      return this.put(row, slider.deflected ? slider.point : goal);
    }
    if (moves.status[row] === SETTLED) moves.start(row, WAITING, this.column.data);
    moves.add(row, step);
    this.column.putAxes(row, goal);
    this.changed = true;
  }

  private placeAt(point: Float64Array): Vec2 {
    const { place } = this;
    place.x = point[0];
    place.y = point[1];
    return place;
  }

  /** A column forgets its watchers when a stage begins. */
  private watchSizes(): void {
    if (this.sizes) this.sizes.logs = [...(this.sizes.logs ?? []), this.watcher];
  }

  private readRadius(row: number): number {
    const radius = (this.radii[row] = this.declaredRadius(row));
    if (radius > this.largest) this.largest = radius;
    return radius;
  }

  private declaredRadius(row: number): number {
    const radius = this.sizes ? this.sizes.data[row] : (this.radius as number);
    const { space, kind } = this.table;
    const lap = Math.min(space.periods[0], space.periods[1]);
    if (radius > 0 && LEAST_LAP * radius <= lap && radius < Infinity) return radius;
    const what = `The radius of solid "${kind.name}"`;
    finite(positive(radius, what), what);
    return fail(
      `${what} is ${radius}, and the space wraps every ${lap}. Make it at least ${LEAST_LAP} radii across.`,
    );
  }

  private reserve(): void {
    const { capacity } = this.table;
    if (capacity > this.radii.length) this.radii = grown(this.radii, new Float64Array(capacity));
    this.moves.reserve(capacity);
  }
}
