import type { Vector } from '../../../base/vec.js';
import { Grid } from '../../space/square-grid.js';
import { Arrangement, type Blueprint, type Router } from '../arrangement.js';
import { CellRouter } from '../cells/cell-router.js';
import { Floor } from '../cells/floor.js';
import { JumpPoints } from '../cells/jump-points.js';
import type { Shape } from '../shapes.js';
import { Geometry } from '../geometry.js';
import type { LevelFrame } from './frame.js';
import type { Tiles } from './tiles.js';
import { trace } from './trace.js';
import { WeightedRouter } from './weighted-router.js';

export interface LevelBlueprint extends Blueprint {
  readonly tiles: Tiles;
  readonly frame: LevelFrame;
  /** The index of the door in each cell that has one. */
  readonly doorAt: ReadonlyMap<number, number>;
}

/** A level after one set of changes. Its walls become polygons only if something asks for shapes. */
export class LevelArrangement extends Arrangement {
  declare readonly blueprint: LevelBlueprint;
  #costs: Float64Array | undefined;
  #others: { geometry: Geometry | undefined } | undefined;

  /** The cost of each cell. That of a closed door is infinite. */
  get costs(): Float64Array {
    if (this.#costs) return this.#costs;
    const costs = this.ground();
    this.blueprint.tiles.doors.forEach(({ cells }, i) => {
      if (!this.doors[i].open) for (const cell of cells) costs[cell] = Infinity;
    });
    return (this.#costs = costs);
  }

  /** The cost of one cell. It does not make `costs`, so an agent that digs and looks copies no level. */
  costOf(cell: number): number {
    if (this.#costs) return this.#costs[cell];
    const { tiles, doorAt } = this.blueprint;
    const door = doorAt.get(cell);
    if (door !== undefined && !this.doors[door].open) return Infinity;
    const row = this.changes.cells[Math.floor(cell / tiles.columns)];
    return row?.[cell % tiles.columns] ?? tiles.costs[cell];
  }

  /** A new array of the costs, with every door open. */
  ground(): Float64Array {
    const { columns, rows, costs: initial } = this.blueprint.tiles;
    const costs = initial.slice();
    for (const [y, row] of Object.entries(this.changes.cells))
      for (const [x, cost] of Object.entries(row))
        if (+x < columns && +y < rows) costs[+y * columns + +x] = cost;
    return costs;
  }

  override contains(point: Vector): boolean {
    const cell = this.space?.plainCell(point) ?? -1;
    if (cell < 0) return super.contains(point);
    return this.costOf(cell) === Infinity || (this.#otherGeometry?.contains(point) ?? false);
  }

  protected override fixedShapes(): readonly Shape[] {
    const { frame } = this.blueprint;
    const ground = this.ground();
    const walls = new Uint8Array(ground.length);
    for (let cell = 0; cell < walls.length; cell++) walls[cell] = ground[cell] === Infinity ? 1 : 0;
    return [...trace(walls, frame.columns, frame.place), ...super.fixedShapes()];
  }

  protected override newRouter(clearance: number, inset: number): Router {
    const { space, costs } = this;
    const { frame } = this.blueprint;
    // A step from the middle of one cell to the next stays half a cell from every wall.
    const geometry = clearance > frame.cellSize / 2 ? this.geometry : this.#otherGeometry;
    const graph = space?.discrete
      ? this.cellGraph(space as Grid, { costs, geometry, clearance })
      : this.cellGraph(
          new Grid({ size: [frame.columns, frame.rows], wrap: space?.wraps.slice(0, 2) }),
          { costs, geometry, clearance, frame, diagonal: Math.SQRT2 },
        );
    if (space?.discrete)
      return new CellRouter(
        graph,
        Floor.suits(graph)
          ? () => new JumpPoints(new Floor(graph, costs), graph.frontier)
          : undefined,
      );
    const shortest = super.newRouter(clearance, inset);
    return graph.uniform
      ? shortest
      : new WeightedRouter(shortest, new CellRouter(graph), {
          frame,
          costs,
          geometry: this.geometry,
          space,
          clearance,
        });
  }

  /** What stands besides cells, if anything does. */
  get #otherGeometry(): Geometry | undefined {
    if (this.#others) return this.#others.geometry;
    const { tiles, frame } = this.blueprint;
    const closed = tiles.doors.flatMap(({ shapes }, i) => (this.doors[i].open ? [] : shapes));
    const shapes = [
      ...super.fixedShapes(),
      ...closed.map((shape) => frame.placed(shape)),
      ...this.changes.added,
    ];
    this.#others = { geometry: shapes.length > 0 ? new Geometry(shapes, this.space) : undefined };
    return this.#others.geometry;
  }
}
