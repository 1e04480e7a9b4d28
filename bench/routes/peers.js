// The peers' searches. Each gives a function from two points to the points of a route, the first included.
import PF from 'pathfinding';
import { init, NavMeshQuery } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';

await init();

/**
 * The `pathfinding` package. Its manual has each search clone the grid. That takes far longer than
 * the search, so here `reset` cleans the grid instead, and is not timed.
 */
export function inPathfinding(width, height, isFree, method) {
  const matrix = Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => +!isFree(x, y)),
  );
  const grid = new PF.Grid(matrix);
  const finder = new PF[method]({
    diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: PF.Heuristic.octile,
  });
  const reset = () => {
    for (const row of grid.nodes)
      row.forEach((node, x) => node.opened && (row[x] = new PF.Node(x, node.y, node.walkable)));
  };
  const route = (from, to) => finder.findPath(from.x, from.y, to.x, to.y, grid);
  return { reset, route, points: (path) => path.map(([x, y]) => ({ x, y })) };
}

/** Recast's mesh over the free squares of side `cell`, which begin at `origin`, and Detour's search of it. */
export function inRecast(columns, rows, cell, origin, isFree) {
  const [positions, indices] = [[], []];
  // Recast trims a floor that ends in a drop, and so closes doorways. Walls are therefore low slabs that face down.
  const free = (x, y) => x >= 0 && x < columns && y >= 0 && y < rows && !!isFree(x, y);
  for (let y = -1; y <= rows; y++)
    for (let x = -1; x <= columns;) {
      const [first, floor, n] = [x, free(x, y), positions.length / 3];
      while (x <= columns && free(x, y) === floor) x++;
      // Each strip stops just short of its edges, so that it fills no square beside it.
      const [left, right, near, far] = [first + 0.01, x - 0.01, y + 0.01, y + 0.99].map(
        (squares) => origin + squares * cell,
      );
      const up = floor ? 0.1 : 0.3;
      positions.push(left, up, near, left, up, far, right, up, far, right, up, near);
      indices.push(...(floor ? [0, 1, 2, 0, 2, 3] : [0, 2, 1, 0, 3, 2]).map((i) => n + i));
    }
  const [low, right, top] = [-2, columns + 2, rows + 2].map((squares) => origin + squares * cell);
  const { navMesh } = generateSoloNavMesh(positions, indices, {
    cs: cell,
    walkableRadius: 0,
    maxEdgeLen: 0,
    minRegionArea: 0,
    detailSampleDist: 64,
    bounds: [
      [low, -1, low],
      [right, 1, top],
    ],
  });
  if (!navMesh) return undefined;
  const query = new NavMeshQuery(navMesh, { maxNodes: 65535 });
  const limits = {
    maxPathPolys: 4096,
    maxStraightPathPoints: 4096,
    halfExtents: { x: 2, y: 2, z: 2 },
  };
  const lifted = ({ x, y }) => ({ x, y: 0, z: y });
  const route = (from, to) => query.computePath(lifted(from), lifted(to), limits).path;
  return { route, points: (path) => path.map(({ x, z }) => ({ x, y: z })) };
}

export const lengthOf = (points) =>
  points.reduce(
    (sum, { x, y }, i) => sum + (i && Math.hypot(x - points[i - 1].x, y - points[i - 1].y)),
    0,
  );

/** Whether a route got to its goal. Detour gives a part of one when it does not. */
export const arrives = (points, to) => points.length > 0 && lengthOf([points.at(-1), to]) < 2;

export function timed(work) {
  const start = performance.now();
  const value = work();
  return [performance.now() - start, value];
}
