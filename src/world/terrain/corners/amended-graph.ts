import type { Vec3 } from '../../../base/vec.js';
import { SKIN } from '../piece.js';
import type { Shape } from '../shapes.js';
import { Geometry } from '../geometry.js';
import { CornerGraph, type Legs, type Stop } from './corner-graph.js';
import type { Corner } from './corners.js';
import type { MeshGraph } from './mesh-graph.js';
import { PieceGrid } from './piece-grid.js';

/** A graph with some more shapes, such as closed doors. It keeps those legs of the other that they leave open. */
export class AmendedGraph extends CornerGraph {
  readonly #base: MeshGraph;
  readonly #pieces: PieceGrid;
  /** The number that each corner of the base has there, in order. */
  readonly #kept: readonly number[];
  /** The number that each corner of the base has here, or −1 if a new shape covers it. */
  readonly #renumbered: Int32Array;
  /** The corners of the new shapes. */
  readonly #own: readonly number[];

  /** `terrain` has the shapes of the base, and then the new ones. `cornersOf` gives those that the base leaves open. */
  constructor(base: MeshGraph, terrain: Geometry, cornersOf: (shape: Shape) => readonly Corner[]) {
    const { space, clearance, clearances } = base;
    const shapes = terrain.shapes.slice(base.terrain.shapes.length);
    const added = new Geometry(shapes, space);
    const isOpen = (corner: Corner): boolean => !added.touches(corner, clearance + SKIN);
    const kept = [...base.corners.keys()].filter((id) => isOpen(base.corners[id]));
    const own = shapes.flatMap(cornersOf).filter(isOpen);
    super(terrain, space, clearances, [...kept.map((id) => base.corners[id]), ...own]);
    this.#base = base;
    this.#pieces = new PieceGrid(shapes, clearance);
    this.#kept = kept;
    this.#renumbered = new Int32Array(base.corners.length).fill(-1);
    kept.forEach((id, i) => (this.#renumbered[id] = i));
    this.#own = own.map((_, i) => kept.length + i);
  }

  override around(from: Stop): readonly number[] {
    const ids = this.#base.around(from).map((id) => this.#renumbered[id]);
    return ids.filter((id) => id >= 0).concat(this.#own);
  }

  override blocks(from: Vec3, way: Vec3): boolean {
    return this.#pieces.blocks(from, way) || this.#base.blocks(from, way);
  }

  protected override findLegs(id: number): Legs {
    if (id >= this.#kept.length) return super.findLegs(id);
    const from = this.corners[id];
    const before = this.#base.legsFrom(this.#kept[id]);
    const legs: number[] = [];
    for (let i = 0; i < before.length; i += 2) {
      const to = this.#renumbered[before[i]];
      if (to >= 0 && !this.#pieces.blocks(from, this.offset(from, this.corners[to])))
        legs.push(to, before[i + 1]);
    }
    return this.legsAmong(from, this.#own, legs);
  }
}
