import { add, length, like, subtract, type Vector } from '../../../base/vec.js';
import type { Space } from '../../space/space.js';
import type { Router } from '../arrangement.js';
import { SKIN } from '../piece.js';
import type { Geometry } from '../geometry.js';
import type { LevelFrame } from './frame.js';

interface CostMap {
  readonly frame: LevelFrame;
  readonly costs: Float64Array;
  readonly geometry: Geometry;
  readonly space: Space | undefined;
  readonly clearance: number;
}

/**
 * Routes in a continuous space whose cells have costs. It takes the cheapest way from cell to cell,
 * and pulls it straight wherever that costs no more. If the shortest way is cheaper still, or is the
 * only one that a body fits, it takes that.
 */
export class WeightedRouter implements Router {
  constructor(
    private readonly shortest: Router,
    private readonly cells: Router,
    private readonly ground: CostMap,
  ) {}

  route(from: Vector, to: Vector): Vector[] | undefined {
    const direct = this.shortest.route(from, to);
    const stepped = direct && this.#overCells(from, to);
    if (!stepped) return direct;
    return this.#total(from, stepped) < this.#total(from, direct) - SKIN ? stepped : direct;
  }

  #overCells(from: Vector, to: Vector): Vector[] | undefined {
    const { frame } = this.ground;
    const first = frame.columnAndRow(from);
    const cells = this.cells.route(first, frame.columnAndRow(to));
    if (!cells) return undefined;
    const [low, high] = [from.z ?? 0, to.z ?? 0];
    const centres = [first, ...cells].map((cell, i) => {
      const { x, y } = frame.centreOf(cell);
      return like(from, x, y, low + ((high - low) * i) / cells.length);
    });
    const stops = [from, ...centres, like(from, to.x, to.y, high)];
    const route = this.#straightened(stops);
    return route.every((stop, i) => this.#isClear(route[i - 1] ?? from, stop)) ? route : undefined;
  }

  /** The stops after the first, without those that a straight leg can skip. */
  #straightened(stops: readonly Vector[]): Vector[] {
    const route: Vector[] = [];
    let anchor = stops[0];
    let spent = this.#cost(anchor, stops[1]);
    for (let i = 2; i < stops.length; i++) {
      const step = this.#cost(stops[i - 1], stops[i]);
      const straight = this.#cost(anchor, stops[i]);
      if (straight <= spent + step + SKIN && this.#isClear(anchor, stops[i])) spent = straight;
      else {
        route.push((anchor = stops[i - 1]));
        spent = step;
      }
    }
    return [...route, stops[stops.length - 1]];
  }

  /** Each half is tried from its own end, since an end may be within the clearance. */
  #isClear(from: Vector, to: Vector): boolean {
    const { geometry, clearance } = this.ground;
    const way = this.#offset(from, to);
    const middle = add(from, way, 0.5);
    const radius = Math.max(0, clearance - 2 * SKIN);
    return (
      !geometry.raycast(from, middle, radius) && !geometry.raycast(add(from, way), middle, radius)
    );
  }

  #total(from: Vector, route: readonly Vector[]): number {
    return route.reduce((sum, stop, i) => sum + this.#cost(route[i - 1] ?? from, stop), 0);
  }

  /** The length of a leg in each cell that it crosses, times that cell's cost. Walls count as 1. */
  #cost(from: Vector, to: Vector): number {
    const { frame, costs } = this.ground;
    const way = this.#offset(from, to);
    const [stepX, stepY] = [way.x, way.y].map((part) => frame.cellSize / Math.abs(part));
    let nextX = firstLine((from.x - frame.left) / frame.cellSize, way.x) * stepX;
    let nextY = firstLine((from.y - frame.bottom) / frame.cellSize, way.y) * stepY;
    let sum = 0;
    for (let gone = 0; gone < 1;) {
      const until = Math.min(nextX, nextY, 1);
      const cost = costs[frame.cellAt(add(from, way, (gone + until) / 2))];
      sum += (until - gone) * (cost < Infinity ? cost : 1);
      if (nextX <= nextY) nextX += stepX;
      else nextY += stepY;
      gone = until;
    }
    return sum * length(way);
  }

  #offset(from: Vector, to: Vector): Vector {
    return this.ground.space?.offset(from, to) ?? subtract(to, from);
  }
}

/** How many cells it is to the next line between cells, going one way. */
const firstLine = (at: number, way: number): number =>
  way > 0 ? Math.floor(at) + 1 - at : at + 1 - Math.ceil(at);
