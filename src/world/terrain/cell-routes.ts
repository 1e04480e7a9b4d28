import type { Grid } from '../space/square-grid.js';
import type { Space } from '../space/space.js';
import { add, dot, like, type Vector } from '../../base/vec.js';
import { SKIN } from './piece.js';
import { search, type Router } from './search.js';
import type { Solids } from './solids.js';

const KNOWN = 1 << 26;
/** Of the routes with the fewest steps, this picks one with few diagonals. */
const DIAGONAL_TOLL = 1 / 0x100000;

/** Routes on a grid: one step at a time, on cells whose centres are clear. */
export function cellRouter(terrain: Solids, space: Space, clearance: number): Router {
  const grid = space as Grid;
  /** The steps from an even row and from an odd one, which differ among hexagons. */
  const stepsByRow = [grid.steps(0), grid.steps(1)];
  const toll = grid.neighbourhood === 'moore' ? DIAGONAL_TOLL : 0;
  /** For each cell that a search has reached, a bit for each step that is open. */
  const exits = new Int32Array(grid.cells);
  const point = new Float64Array(3);
  const placeOf = (cell: number): Vector => grid.placeOf(cell) as Vector;
  const cellOf = (place: Vector): number => grid.cellAt(grid.readGoal(place, point));
  const inside = (place: Vector): boolean => grid.holds(grid.parse(place, point));

  function findExits(from: Vector): number {
    const open = terrain.near(from, clearance + 1.75).length === 0;
    const buried = !open && terrain.contains(from);
    const free = (to: Vector): boolean =>
      terrain.near(to, SKIN).length === 0 &&
      (buried || !terrain.raycast(from, to, Math.max(0, clearance - 2 * SKIN)));
    return stepsByRow[from.y & 1].reduce((bits, step, i) => {
      const to = add(from, step);
      return inside(to) && (open || free(to)) ? bits | (1 << i) : bits;
    }, KNOWN);
  }

  return (from, to) => {
    const [start, goal] = [cellOf(from), cellOf(to)];
    const end = placeOf(goal);
    if (terrain.contains(end)) return undefined;
    const links = (cell: number, visit: (to: number, cost: number) => void): void => {
      const here = placeOf(cell);
      const bits = (exits[cell] ||= findExits(here));
      stepsByRow[here.y & 1].forEach((step, i) => {
        const there = add(here, step);
        const next = cellOf(there);
        const cramped = clearance > 0 && next === goal && !terrain.raycast(end, add(end, step, -1));
        if (bits & (1 << i) || (cramped && inside(there)))
          visit(next, dot(step, step) > 1 ? 1 + toll : 1);
      });
    };
    const estimate = (cell: number): number => {
      const here = placeOf(cell);
      const { x, y, z = 0 } = grid.offset(here, end);
      const [a, b, c] = [Math.abs(x), Math.abs(y), Math.abs(z)];
      const steps = grid.neighbourhood === 'euclidean' ? a + b + c : grid.distance(here, end);
      const diagonals = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
      // The slight excess breaks ties toward the goal, so open ground is crossed in a line.
      return (steps + diagonals * toll) * (1 + SKIN);
    };
    const cells = start === goal ? [goal] : search({ links, estimate }, start, goal);
    return cells?.map(placeOf).map(({ x, y, z = 0 }) => like(from, x, y, z));
  };
}
