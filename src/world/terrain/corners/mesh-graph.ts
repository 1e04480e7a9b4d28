import type { Vec3 } from '../../../base/vec.js';
import type { Space } from '../../space/space.js';
import type { Geometry } from '../geometry.js';
import { CornerGraph, type Legs, type Clearances, type Stop } from './corner-graph.js';
import { MARGIN } from './corners.js';
import type { CornersByTriangle, Mesh } from './mesh.js';
import { PieceGrid } from './piece-grid.js';

/** Among this many corners or fewer, it is quicker to try each than to ask a mesh. */
const FEW_CORNERS = 64;
const MAX_PREPARED = 0x8000;
const COMPASS = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
  { x: 0, y: -1 },
];

/** The graph of a flat space that does not wrap. It tries only the corners that the mesh has in sight. */
export class MeshGraph extends CornerGraph {
  readonly #pieces: PieceGrid;
  readonly #mesh: Mesh | undefined;
  readonly #sorted: CornersByTriangle | undefined;

  constructor(
    terrain: Geometry,
    space: Space | undefined,
    clearances: Clearances,
    mesh: () => Mesh,
  ) {
    super(terrain, space, clearances);
    this.#pieces = new PieceGrid(terrain.shapes, clearances.clearance);
    this.#mesh = this.corners.length > FEW_CORNERS ? mesh() : undefined;
    this.#sorted = this.#mesh?.sort(this.corners);
  }

  /** Finds every leg now, if that takes well under a second, so that no later route holds up a frame. */
  prepare(): void {
    if (this.corners.length <= MAX_PREPARED) this.corners.forEach((_, id) => this.legsFrom(id));
  }

  override around(from: Stop): readonly number[] {
    // On a surface, rounding decides which side of it the mesh takes a point to be on.
    const onSurface = from.cramped && this.terrain.touches(from, MARGIN / 10);
    return this.#inSight(from, onSurface ? -1 : (this.#mesh?.locate(from.x, from.y) ?? -1));
  }

  override blocks(from: Vec3, way: Vec3): boolean {
    return this.#pieces.blocks(from, way);
  }

  protected override findLegs(id: number): Legs {
    const from = this.corners[id];
    return this.legsAmong(from, this.#inSight(from, this.#sorted?.homes[id] ?? -1));
  }

  #inSight(from: Stop, home: number): readonly number[] {
    const [mesh, sorted] = [this.#mesh, this.#sorted];
    if (!mesh || !sorted || home < 0) return super.around(from);
    const { normal, slack } = from;
    const narrow = slack < 0.9;
    const spread = narrow ? slack / Math.sqrt(1 - slack * slack) : 1;
    const tangents = [-1, 1].map((sign) => ({ x: sign * normal.y, y: -sign * normal.x }));
    const found = [...sorted.strays];
    for (const way of narrow ? tangents : COMPASS)
      mesh.look(from, home, way, spread * 1.001, sorted, found);
    return found.sort((a, b) => a - b).filter((id, i) => i === 0 || id !== found[i - 1]);
  }
}
