import type { Space } from '../../space/space.js';
import type { Shape } from '../shapes.js';
import type { Geometry } from '../geometry.js';
import { AmendedGraph } from './amended-graph.js';
import { CornerGraph, hasDepth, type Clearances } from './corner-graph.js';
import type { Corner } from './corners.js';
import { MeshGraph } from './mesh-graph.js';
import { Mesh } from './mesh.js';

export const MAX_CLEARANCES = 32;
/** Each leg search tries every corner of an added shape, so more of them than this get a graph of their own. */
const MAX_ADDED_CORNERS = 512;

/** The shapes that outlast a door's swing, with what routes have worked out from them. */
export class Fixtures {
  readonly #graphs = new Map<string, { graph: MeshGraph; added: WeakMap<Shape, Corner[]> }>();
  #mesh: Mesh | undefined;

  constructor(
    readonly geometry: Geometry,
    private readonly space: Space | undefined,
  ) {}

  /** The graph among `terrain`, which has these shapes first. */
  graphOf(terrain: Geometry, clearances: Clearances): CornerGraph {
    const { geometry, space } = this;
    if (space?.wrap || hasDepth(terrain, space)) return new CornerGraph(terrain, space, clearances);
    const key = `${clearances.clearance} ${clearances.inset}`;
    let known = this.#graphs.get(key);
    if (!known) {
      const mesh = (): Mesh => (this.#mesh ??= new Mesh(geometry.shapes, space));
      known = { graph: new MeshGraph(geometry, space, clearances, mesh), added: new WeakMap() };
      if (this.#graphs.size === MAX_CLEARANCES) this.#graphs.clear();
      this.#graphs.set(key, known);
    }
    const { graph, added } = known;
    if (terrain === geometry) return graph;
    const cornersOf = (shape: Shape): Corner[] =>
      added.get(shape) ?? (added.set(shape, graph.openCornersOf(shape)).get(shape) as Corner[]);
    return terrain.shapes.slice(geometry.shapes.length).flatMap(cornersOf).length >
      MAX_ADDED_CORNERS
      ? new MeshGraph(terrain, space, clearances, () => new Mesh(terrain.shapes, space))
      : new AmendedGraph(graph, terrain, cornersOf);
  }
}
