import { Frontier } from '../../base/frontier.js';
import { digest } from '../../base/hash.js';
import type { Vec2, Vector } from '../../base/vec.js';
import type { Space } from '../space/space.js';
import type { Grid } from '../space/square-grid.js';
import { CellGraph, type CellGraphOptions } from './cells/cell-graph.js';
import { CellRouter } from './cells/cell-router.js';
import { isOpenIn, sameFixtures, type TerrainChanges } from './changes.js';
import { CornerRouter } from './corners/corner-router.js';
import { Fixtures, MAX_CLEARANCES } from './corners/fixtures.js';
import { MeshGraph } from './corners/mesh-graph.js';
import type { Shape } from './shapes.js';
import { Geometry } from './geometry.js';

/** A door, as it stands. */
export interface Door {
  readonly name: string;
  readonly open: boolean;
  /** Its middle. On a grid, that of a level's door is one of its cells. */
  readonly position: Vec2;
  /** What it is while it is closed. */
  readonly shapes: readonly Shape[];
}

/** A terrain as its model declares it. */
export interface Blueprint {
  /** What all the forms of one terrain share, in whatever space and snapshot: whether any run has changed it. */
  readonly identity: { changed: boolean };
  readonly shapes: readonly Shape[];
  readonly doors: readonly Door[];
  readonly clearance: number;
  readonly diagonal: number;
  readonly keepsRoutes?: boolean;
  /** If it has no clearance of its own: how much a body that navigates may take. */
  readonly spareRoom?: number;
}

export interface Router {
  route(from: Vector, to: Vector): Vector[] | undefined;
  /** The same route, for a walker who takes a little of it at a time. */
  waypoints?(from: Vector, to: Vector): Iterable<Vector> | undefined;
}

/**
 * A terrain in one space after one set of changes, with all that is worked out from it. Every
 * answer follows from those three alone, so it is a cache that any run or snapshot may share.
 */
export class Arrangement {
  readonly doors: readonly Door[];
  /** What is shared with other arrangements that differ only in doors and added shapes. */
  readonly #shared: { fixtures?: Fixtures };
  /** What is shared with all the others. */
  readonly #scratch: { frontier?: Frontier };
  readonly #routers = new Map<number | string, Router>();
  #geometry: Geometry | undefined;

  constructor(
    readonly blueprint: Blueprint,
    readonly space: Space | undefined,
    readonly changes: TerrainChanges,
    others: readonly Arrangement[],
  ) {
    const alike = others.find((other) => sameFixtures(other.changes, changes));
    this.#shared = alike ? alike.#shared : {};
    this.#scratch = others.length > 0 ? others[0].#scratch : {};
    this.doors = Object.freeze(
      blueprint.doors.map((door) => Object.freeze({ ...door, open: isOpenIn(changes, door) })),
    );
  }

  /** What is left of the model's own shapes, but for its doors. */
  get fixtures(): Fixtures {
    return (this.#shared.fixtures ??= new Fixtures(
      new Geometry(this.fixedShapes(), this.space),
      this.space,
    ));
  }

  /** All that stands. */
  get geometry(): Geometry {
    if (this.#geometry) return this.#geometry;
    const closed = this.doors.flatMap(({ open, shapes }) => (open ? [] : shapes));
    const loose = [...closed, ...this.changes.added];
    const fixed = this.fixtures.geometry;
    return (this.#geometry = loose.length > 0 ? new Geometry(loose, this.space, fixed) : fixed);
  }

  contains(point: Vector): boolean {
    return this.geometry.contains(point);
  }

  /** Its routes turn no nearer than `inset` to an edge of the space. */
  router(clearance: number, inset = 0): Router {
    const key = inset > 0 ? `${clearance} ${inset}` : clearance;
    let router = this.#routers.get(key);
    if (router) return router;
    if (this.#routers.size === MAX_CLEARANCES) this.#routers.clear();
    this.#routers.set(key, (router = this.newRouter(clearance, inset)));
    return router;
  }

  protected fixedShapes(): readonly Shape[] {
    const { shapes } = this.blueprint;
    if (this.changes.removed.length === 0) return shapes;
    const removed = new Set(this.changes.removed.map(digest));
    return shapes.filter((shape) => !removed.has(digest(shape)));
  }

  protected newRouter(clearance: number, inset: number): Router {
    const { space, geometry } = this;
    if (space?.discrete)
      return new CellRouter(this.cellGraph(space as Grid, { geometry, clearance }));
    const graph = this.fixtures.graphOf(geometry, { clearance, inset });
    const usual = clearance === this.blueprint.clearance && this.changes.revision === 0;
    if (usual && graph instanceof MeshGraph) graph.prepare();
    return new CornerRouter(graph);
  }

  protected cellGraph(grid: Grid, options: Partial<CellGraphOptions>): CellGraph {
    const frontier = (this.#scratch.frontier ??= new Frontier(grid.cells));
    return new CellGraph(grid, frontier, { diagonal: this.blueprint.diagonal, ...options });
  }
}
