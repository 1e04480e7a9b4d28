import type { Graph } from '../space/graph.js';
import { isTiled, type Grid } from '../space/square-grid.js';
import type { LayerGeometry } from './layer-geometry.js';

/** Writes to `after`, a copy of `before`, what is left when each cell has shared out `rate` of its value. */
export function diffuse(
  geometry: LayerGeometry,
  before: Float64Array,
  after: Float64Array,
  rate: number,
): void {
  const { space } = geometry;
  if (space.type === 'graph') diffuseOver(space as Graph, before, after, rate);
  else if (isTiled(space)) diffuseAcross(geometry, before, after, rate);
  else diffuseByStep(space as Grid, before, after, rate);
}

function diffuseAcross(
  geometry: LayerGeometry,
  before: Float64Array,
  after: Float64Array,
  rate: number,
): void {
  const { columns, rows, space } = geometry;
  const [wrapX, wrapY] = space.wraps;
  const beside = (at: number, extent: number, wrap: boolean): number =>
    at >= 0 && at < extent ? at : wrap ? (at + extent) % extent : -1;
  for (let y = 0; y < rows; y++) {
    const lines = [beside(y - 1, rows, wrapY), y, beside(y + 1, rows, wrapY)].filter(
      (line) => line >= 0,
    );
    const starts = Int32Array.from(lines, (line) => line * columns);
    const stack = (x: number): number => {
      let sum = 0;
      if (x >= 0) for (let i = 0; i < starts.length; i++) sum += before[starts[i] + x];
      return sum;
    };
    let left = stack(beside(-1, columns, wrapX));
    let middle = stack(0);
    for (let x = 0; x < columns; x++) {
      const right = stack(beside(x + 1, columns, wrapX));
      const across = wrapX ? 3 : 1 + +(x > 0) + +(x < columns - 1);
      const own = before[y * columns + x];
      after[y * columns + x] =
        own + (rate / 8) * (left + middle + right - across * starts.length * own);
      left = middle;
      middle = right;
    }
  }
}

function diffuseByStep(grid: Grid, before: Float64Array, after: Float64Array, rate: number): void {
  const share = rate / grid.steps(0).length;
  const point = new Float64Array(3);
  for (let cell = 0; cell < before.length; cell++) {
    const steps = grid.around(grid.parse(grid.placeOf(cell), point), 1);
    let gain = 0;
    for (let i = 0; i < steps.length; i++) gain += before[cell + steps[i]] - before[cell];
    after[cell] += share * gain;
  }
}

function diffuseOver(graph: Graph, before: Float64Array, after: Float64Array, rate: number): void {
  const point = new Float64Array(3);
  for (let node = 0; node < before.length; node++) {
    point[0] = node;
    const steps = graph.around(point, 1);
    if (steps.length > 0) after[node] -= rate * before[node];
    for (const step of steps) after[node + step] += (rate * before[node]) / steps.length;
  }
}
