import { equal } from '../../base/equal.js';
import { fail, inRange, show, suggest } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import { distance, type Vector } from '../../base/vec.js';
import { placeOf, type Located } from '../query/places.js';
import { checkPoint } from '../space/points.js';
import type { RayHit, Space, Terrain } from '../space/space.js';
import type { Grid } from '../space/square-grid.js';
import { activeTurn, running } from '../turn/turn.js';
import { Arrangement, type Blueprint, type Door } from './arrangement.js';
import { changesIn, changesSeen, revise, sameTerrain, UNCHANGED, withDoors } from './changes.js';
import { isOpenIn, type TerrainChanges } from './changes.js';
import { checkClearance } from './options.js';
import { shapeOf, type Shape, type ShapeInput } from './shapes.js';
import type { Geometry, Surface } from './geometry.js';

/** Doors swing back, and runs take turns, so several arrangements are kept. */
const MAX_ARRANGEMENTS = 8;
/** Each has tables as large as the terrain, so beyond three they are kept only up to this many cells in all. */
const MAX_KEPT_CELLS = 0x200000;

/**
 * What `obstacles()` makes. The one at `space.terrain` knows that space's edges, wrapping and cells.
 * Across a seam, the points of hits and surfaces are given as the asker sees them, past the edge.
 * During a tick it shows the changes of the run that is stepping. A snapshot's shows that snapshot's.
 * Between ticks it cannot know which run is meant, so once any has changed it, a question is an error.
 */
export class Obstacles implements Terrain {
  /** How far routes stay from every obstacle. */
  readonly clearance: number;
  /** @internal */
  readonly identity: Blueprint['identity'];
  /** @internal */
  readonly keepsRoutes: boolean;
  #digest: string | undefined;
  #changes: TerrainChanges | undefined;
  #arrangement: Arrangement | undefined;
  #view: this | undefined;

  /** @internal */
  constructor(
    /** @internal */
    readonly blueprint: Blueprint,
    /** @internal */
    protected readonly space?: Space,
    /** The latest first. */
    private readonly arrangements: Arrangement[] = [],
    /** @internal The changes that it shows, whatever is running. */
    protected readonly pinned?: TerrainChanges,
  ) {
    this.clearance = blueprint.clearance;
    this.identity = blueprint.identity;
    this.keepsRoutes = blueprint.keepsRoutes ?? false;
  }

  /** All that stands, as frozen data: closed doors and added shapes too. */
  get shapes(): readonly Shape[] {
    return this.geometry.shapes;
  }

  /** Every door, open or closed. */
  get doors(): readonly Door[] {
    return this.arrangement.doors;
  }

  /** How many times it has been changed. */
  get revision(): number {
    return this.changes.revision;
  }

  /** The terrain as its model begins, before any run has changed it. */
  get initial(): this {
    return this.placed.#pin(UNCHANGED);
  }

  /** A copy that knows the edges, wrapping and cells of a space. The space calls it. */
  placedIn(space: Space): this {
    return this.#copy(space, [], undefined);
  }

  /**
   * The first hit on the line between two points. From inside a shape, that is at distance 0.
   * With a `radius`, a ball rolls along the line, and `point` is where its centre stops.
   */
  raycast(from: Vector, to: Vector, radius = 0): RayHit | undefined {
    return this.geometry.raycast(from, to, radius);
  }

  /** The shapes within `radius` of a point, each with its closest point, the nearest first. */
  near(point: Vector, radius: number): Surface[] {
    return this.geometry.near(point, radius);
  }

  /** Whether a point is in a shape or on its surface. */
  contains(point: Vector): boolean {
    return this.arrangement.contains(point);
  }

  /**
   * The shortest way round, as waypoints that end at `to`, or on a grid as each cell to step on.
   * It is `undefined` if there is no way. The ends may be nearer to a shape than `clearance`.
   */
  route(from: Vector, to: Vector, clearance = this.clearance): readonly Vector[] | undefined {
    checkEnds(from, to);
    return this.arrangement.router(checkClearance(clearance)).route(from, to);
  }

  /** @internal The route of a solid body, which cannot reach past the edges of the space either. */
  routeOfBody(from: Vector, to: Vector, radius: number): readonly Vector[] | undefined {
    checkEnds(from, to);
    return this.arrangement.router(Math.max(this.clearance, radius), radius).route(from, to);
  }

  /** The same as `route`, one waypoint at a time. */
  waypoints(from: Vector, to: Vector): Iterable<Vector> | undefined {
    checkEnds(from, to);
    const router = this.arrangement.router(this.clearance);
    return router.waypoints ? router.waypoints(from, to) : router.route(from, to);
  }

  /** Whether a door is open. */
  isOpen(door: string | Door): boolean {
    return isOpenIn(this.changes, this.#door(door));
  }

  /** Opens a door. In a simultaneous stage, this and every other change is seen from the next stage on. */
  open(door: string | Door): void {
    this.revise('open()', (latest) => withDoors(latest, [this.#door(door)], true));
  }

  /** Closes a door. */
  close(door: string | Door): void {
    this.revise('close()', (latest) => withDoors(latest, [this.#door(door)], false));
  }

  /** The doors whose `position` is within `radius` of a place or an agent, the nearest first. */
  doorsNear(place: Located, radius: number): Door[] {
    const from = checkPoint(placeOf(place) as Vector, 'A place near doors');
    const { doors, space } = this.arrangement;
    const away = ({ position }: Door): number =>
      space?.distance(position, from) ?? distance(position, from);
    inRange(radius, 'A radius', 0);
    return doors.filter((door) => away(door) <= radius).sort((a, b) => away(a) - away(b));
  }

  /** The terrain as it would be with some doors open, or by default all: for one who can open them. */
  withOpen(doors: readonly (string | Door)[] = this.blueprint.doors): this {
    const { changes } = this;
    const own = doors.map((door) => this.#door(door));
    return this.placed.#pin({ ...changes, ...withDoors(changes, own, true) });
  }

  /** Puts up an obstacle, unless an equal one stands. */
  add(shape: ShapeInput): void {
    const made = shapeOf(shape, 'The obstacle to add');
    this.revise('add()', ({ added, removed }) =>
      has(this.placed.blueprint.shapes, made)
        ? { removed: without(removed, made) }
        : { added: has(added, made) ? added : [...added, made] },
    );
  }

  /** Takes down the obstacle that equals `shape`, if one stands. */
  remove(shape: ShapeInput): void {
    const made = shapeOf(shape, 'The obstacle to remove');
    this.revise('remove()', ({ added, removed }) => {
      if (has(added, made)) return { added: without(added, made) };
      if (has(this.placed.blueprint.shapes, made))
        return { removed: has(removed, made) ? removed : [...removed, made] };
      if (has(this.shapes, made) && !has(this.changes.added, made))
        fail(
          "That shape is a door or a level's cells. Use open() for a door, and set() for a cell.",
        );
      return {};
    });
  }

  /** The shapes, for a viewer or a file. `obstacles(shapes)` reads them back. */
  toJSON(): { shapes: readonly Shape[]; clearance: number } {
    return { shapes: this.shapes, clearance: this.clearance };
  }

  /** @internal A digest of the terrain as it begins. */
  get digest(): string {
    return (this.#digest ??= digest(this.declared()));
  }

  /** @internal The geometry as it stands. It is one object for as long as nothing changes. */
  get geometry(): Geometry {
    return this.arrangement.geometry;
  }

  /** @internal */
  asOf(state: Readonly<Record<string, unknown>>): this {
    const changes = changesIn(state);
    this.identity.changed ||= changes.revision > 0;
    return this.#pin(changes);
  }

  /** @internal */
  get arrangement(): Arrangement {
    const { placed, changes } = this;
    if (placed !== this) return placed.arrangement;
    if (changes === this.#changes) return this.#arrangement as Arrangement;
    const kept = this.arrangements;
    const at = kept.findIndex((other) => sameTerrain(other.changes, changes));
    this.#arrangement = at < 0 ? this.arrange(changes, kept) : kept.splice(at, 1)[0];
    this.#changes = changes;
    const count = kept.unshift(this.#arrangement);
    if (count > MAX_ARRANGEMENTS || (count > 3 && count * this.cells > MAX_KEPT_CELLS)) kept.pop();
    return this.#arrangement;
  }

  /** @internal How many cells its routes go over. */
  protected get cells(): number {
    return this.space?.discrete ? (this.space as Grid).cells : 0;
  }

  /** @internal All that its model says about where routes go. */
  protected declared(): unknown[] {
    const { shapes, doors, clearance } = this.blueprint;
    return [shapes, doors, clearance];
  }

  /** @internal The copy that knows its space, which answers in place of this one. */
  protected get placed(): this {
    return this;
  }

  /** @internal */
  protected get changes(): TerrainChanges {
    if (this.pinned) return this.pinned;
    const { turn, building } = running;
    if (turn) return turn.space.terrain?.identity === this.identity ? changesSeen(turn) : UNCHANGED;
    if (this.identity.changed && building === 0)
      fail(
        'A run has changed this terrain, so outside a tick ask a snapshot, as in snapshot.get(terrain) or snapshot.space. For how it begins, ask terrain.initial.',
      );
    return UNCHANGED;
  }

  /** @internal */
  protected arrange(changes: TerrainChanges, others: readonly Arrangement[]): Arrangement {
    return new Arrangement(this.blueprint, this.space, changes, others);
  }

  /** @internal */
  protected revise(verb: string, next: (latest: TerrainChanges) => Partial<TerrainChanges>): void {
    const turn = activeTurn(`A terrain's ${verb}`);
    const inUse = turn.space.terrain as Obstacles | undefined;
    if (inUse?.identity !== this.identity)
      fail(`${verb} was called on a terrain that the model's space does not have.`);
    if (this.pinned ?? inUse.pinned)
      fail(
        `${verb} cannot change the terrain of a snapshot or of withOpen(). Use the model's own.`,
      );
    this.identity.changed = true;
    revise(turn, next);
  }

  #door(door: string | Door): Door {
    const { doors } = this.blueprint;
    const name = typeof door === 'string' ? door : door?.name;
    const found = doors.find((other) => other.name === name);
    if (found) return found;
    const names = doors.map((other) => other.name);
    return fail(`There is no door ${show(name ?? door)}. ${suggest(String(name), names)}`);
  }

  #pin(changes: TerrainChanges): this {
    const last = this.#view?.pinned;
    if (last?.revision !== changes.revision || !sameTerrain(last, changes))
      this.#view = this.#copy(this.space, this.arrangements, changes);
    return this.#view as this;
  }

  #copy(
    space: Space | undefined,
    arrangements: Arrangement[],
    pinned: TerrainChanges | undefined,
  ): this {
    const Class = this.constructor as typeof Obstacles;
    return new Class(this.blueprint, space, arrangements, pinned) as this;
  }
}

const has = (shapes: readonly Shape[], shape: Shape): boolean =>
  shapes.some((other) => equal(other, shape));

const without = (shapes: readonly Shape[], shape: Shape): Shape[] =>
  shapes.filter((other) => !equal(other, shape));

function checkEnds(from: Vector, to: Vector): void {
  checkPoint(from, 'The start of a route');
  checkPoint(to, 'The end of a route');
}
