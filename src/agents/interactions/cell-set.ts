import { fail } from '../../base/errors.js';
import { isTiled } from '../../world/space/square-grid.js';
import { LayerGeometry } from '../../world/layer/layer-geometry.js';
import type { Space } from '../../world/space/space.js';
import type { Vec2 } from '../../base/vec.js';
import type { World } from '../../world/agent.js';
import { currentDecisions, type DecisionScope } from '../../world/internal.js';
import type { Party } from './family.js';

/** The cells of one size in one run. */
export class CellSet {
  readonly size: number;
  readonly geometry: LayerGeometry;
  /** The last tick in which each cell acted, or was an exclusive target. Only the present tick matters, so it is not in the snapshot. */
  readonly spent: Float64Array;

  constructor(
    private readonly world: World,
    cellSize: number,
  ) {
    const { space } = world;
    if (space.width === Infinity || space.dimensions > 2)
      fail(
        'Cells need a flat grid(), a graph(), or a continuous() space with a width and a height.',
      );
    if (space.discrete && cellSize !== 1)
      fail(`A ${space.type} has cells of its own. Leave out cellSize.`);
    this.geometry = new LayerGeometry(space, cellSize);
    this.size = this.geometry.size;
    this.spent = new Float64Array(this.size);
  }

  /** The cell with this number, for the present turn. */
  open(cell: number): Party {
    const { world } = this;
    const position = this.geometry.placeOf(cell);
    const party = world.at(position) as unknown as Record<string, unknown>;
    party.position = position;
    party.world = world;
    party.random = world.random;
    party.cell = cell;
    return party as unknown as Party;
  }

  /** The numbers of all cells within `radius` of `source` in any metric, and maybe a few more. */
  around(source: Party, radius: number): number[] {
    const { space, columns, rows, cellSize } = this.geometry;
    if (radius === Infinity) return Array.from({ length: this.size }, (_, cell) => cell);
    if (space.type === 'graph' || !isTiled(space))
      return [source.position, ...source.placesNear(radius)].map((place) =>
        this.geometry.cellAt(space.read(place, new Float64Array(3))),
      );
    const { x, y }: Vec2 = source.position;
    const across = span(space, 0, (x - space.left) / cellSize, radius / cellSize, columns);
    const found: number[] = [];
    for (const row of span(space, 1, (y - space.bottom) / cellSize, radius / cellSize, rows))
      for (const column of across) found.push(row * columns + column);
    return found;
  }
}

const CELL_SETS = Symbol('cell sets');
const noCellSets = (): Map<number, CellSet> => new Map();

/** The cells of one size in the run now stepping. All of its matrices share them. */
export function cellsOf(world: World, cellSize: number): CellSet {
  const bySize = (currentDecisions() as DecisionScope).shared(CELL_SETS, noCellSets);
  let cellSet = bySize.get(cellSize);
  if (!cellSet) bySize.set(cellSize, (cellSet = new CellSet(world, cellSize)));
  return cellSet;
}

/** The distinct columns or rows within `reach` of `at`, both measured in cells. */
function span(
  { wraps, discrete }: Space,
  axis: number,
  at: number,
  reach: number,
  extent: number,
): number[] {
  const wrap = wraps[axis];
  // Across the edge of a continuous space, a last cell that is cut short brings the rest nearer.
  const margin = discrete ? Math.floor(reach) : reach + 1;
  let first = Math.floor(at - margin);
  let last = Math.floor(at + margin);
  if (!wrap || last - first >= extent) {
    first = wrap ? 0 : Math.max(first, 0);
    last = wrap ? extent - 1 : Math.min(last, extent - 1);
  }
  const lines: number[] = [];
  for (let line = first; line <= last; line++) lines.push((line + extent) % extent);
  return lines;
}
