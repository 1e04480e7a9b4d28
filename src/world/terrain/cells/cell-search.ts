/**
 * Routes over any graph of cells. Of the cheapest routes, the one that counts is the first in the
 * order of its steps' numbers. The rest of that route is the route from any cell on it, and every
 * method of search finds the same one, so it does not matter which of them answers.
 */
import type { Frontier } from '../../../base/frontier.js';
import type { CellGraph } from './cell-graph.js';

/** A way to find the directions of a route's steps. */
export interface StepSearch {
  /** How much the last search did, in units of a cell of a flow field. */
  readonly work: number;
  /** The answer lasts until the next search. */
  find(start: number, goal: number): ArrayLike<number> | undefined;
  /** The direction of the first step from each cell that is in the open. */
  flowField(goal: number): Uint8Array;
}

/** In a flow field, a cell that has no way to the goal. */
export const NO_WAY = 255;

/** A* back from the goal, and then a walk forward over the costs that it found. */
export class CellSearch implements StepSearch {
  work = 0;

  constructor(private readonly graph: CellGraph) {}

  /** It gives up once its `work` reaches `limit`. */
  find(start: number, goal: number, limit = Infinity): number[] | undefined {
    const frontier = this.#spread(goal, start, limit);
    return frontier.isSettled(start) ? this.#descend(frontier, start, goal) : undefined;
  }

  flowField(goal: number): Uint8Array {
    const field = new Uint8Array(this.graph.grid.cells).fill(NO_WAY);
    this.#spread(goal, -1, Infinity, field);
    return field;
  }

  /** Finds costs to the goal until it has the one from `start`, or else everywhere. */
  #spread(goal: number, start: number, limit: number, field?: Uint8Array): Frontier {
    const { graph } = this;
    const { directions, opposites } = graph;
    const { frontier } = graph;
    const span = field ? 1 : graph.estimate(start, goal) + 1;
    frontier.restart();
    frontier.reach(goal, -1, 0, 0);
    this.work = 0;
    for (let cell = frontier.next(); cell >= 0 && cell !== start; cell = frontier.next()) {
      if (++this.work >= limit) break;
      const rest = frontier.costs[cell];
      for (let back = 0; back < directions; back++) {
        const before = graph.neighbour(cell, back);
        if (before < 0) continue;
        const direction = opposites[back];
        const cost = rest + graph.cost(direction, cell);
        const best = frontier.toBeat(before);
        if (cost > best || !graph.leads(before, direction, cell, goal)) continue;
        if (field && (cost < best || direction < field[before])) field[before] = direction;
        if (cost === best) continue;
        const estimate = field ? 0 : graph.estimate(start, before);
        // An excess below 1 puts the nearest of equals first, so open ground is crossed in a line.
        frontier.reach(before, cell, cost, cost + estimate + estimate / (estimate + span));
      }
    }
    return frontier;
  }

  /**
   * Tries steps in order, depth first. A cell that is not settled can be on a cheapest route only
   * if the way to it from the start costs no more than the estimate, so few steps are taken back.
   */
  #descend(frontier: Frontier, start: number, goal: number): number[] {
    const { graph } = this;
    const total = frontier.costs[start];
    const tried = new Set<number>();
    const [cells, spent, steps] = [[start], [0], [-1]];
    for (let depth = 0; cells[depth] !== goal;) {
      const direction = ++steps[depth];
      if (direction === graph.directions) {
        depth--;
        continue;
      }
      const next = graph.neighbour(cells[depth], direction);
      if (next < 0 || !graph.leads(cells[depth], direction, next, goal)) continue;
      const cost = spent[depth] + graph.cost(direction, next);
      if (frontier.isSettled(next)) {
        if (cost + frontier.costs[next] !== total) continue;
      } else if (
        cost !== graph.estimate(start, next) ||
        cost + graph.estimate(next, goal) > total ||
        tried.has(next)
      )
        continue;
      else tried.add(next);
      if (next === goal) return steps.slice(0, depth + 1);
      cells[++depth] = next;
      spent[depth] = cost;
      steps[depth] = -1;
    }
    return [];
  }
}
