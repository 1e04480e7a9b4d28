/**
 * Jump point search (Harabor and Grastien), with a table of jumps (their JPS+), for flat squares of one
 * cost. It meets every cheapest route that takes its diagonal steps first, which the first route
 * in the order of steps always does, and it settles ties in that order.
 */
import type { Frontier } from '../../../base/frontier.js';
import type { StepSearch } from './cell-search.js';
import { ACROSS, EAST, NORTH, SOUTH, UP, WEST, type Floor } from './floor.js';
import { Landmarks } from './landmarks.js';

/** An estimate that falls short on every step has all of a cell's best ways found before it is settled. */
const UNDERESTIMATE = 1 - 1e-9;

export class JumpPoints implements StepSearch {
  work = 0;
  readonly #width: number;
  readonly #pitch: number;
  readonly #open: Uint8Array;
  /**
   * For each cell and direction: the steps to the next cell where a route may have to
   * turn, or if a wall comes first, 0 less the steps that are free.
   */
  readonly #jumps: Int16Array;
  readonly #straight: number;
  readonly #diagonal: number;
  readonly #frontier: Frontier;
  readonly #landmarks: Landmarks;
  #directions = new Uint8Array(0);
  #goal = 0;
  #goalX = 0;
  #goalY = 0;

  constructor(
    private readonly floor: Floor,
    frontier: Frontier,
  ) {
    this.#width = floor.width;
    this.#pitch = floor.pitch;
    this.#open = floor.open;
    this.#straight = floor.straight;
    this.#diagonal = floor.diagonal;
    this.#frontier = frontier;
    this.#landmarks = new Landmarks(floor);
    this.#jumps = new Int16Array(8 * floor.open.length);
    for (let direction = NORTH; direction >= 0; direction--)
      tabulate(this.#jumps, floor, direction);
  }

  flowField(goal: number): Uint8Array {
    return this.floor.flowField(goal);
  }

  find(start: number, goal: number): Uint8Array | undefined {
    const frontier = this.#frontier;
    this.#landmarks.spend(this.work, this.floor.indexOf(start));
    this.#goal = this.floor.indexOf(goal);
    this.#goalY = (goal / this.#width) | 0;
    this.#goalX = goal - this.#goalY * this.#width;
    this.work = 0;
    frontier.restart();
    frontier.reach(start, -1, 0, 0);
    for (let cell = frontier.next(); cell >= 0; cell = frontier.next()) {
      if (cell === goal) return this.#stepsTo(goal);
      this.work += 6;
      this.#expand(cell);
    }
    return undefined;
  }

  #expand(cell: number): void {
    const width = this.#width;
    const y = (cell / width) | 0;
    const x = cell - y * width;
    const parent = this.#frontier.parents[cell];
    const cost = this.#frontier.costs[cell];
    if (parent < 0) {
      for (let i = 0; i < SOUTH; i++) this.#slant(cell, x, y, i, cost);
      for (let i = SOUTH; i <= NORTH; i++) this.#jump(cell, x, y, i, cost);
      return;
    }
    // Every cell but the goal is reached by a straight step, along the axis on which it came further.
    const parentY = (parent / width) | 0;
    const across = x - (parent - parentY * width);
    const up = y - parentY;
    const level = Math.abs(across) > Math.abs(up);
    const dx = level ? Math.sign(across) : 0;
    const dy = level ? 0 : Math.sign(up);
    const at = (y + 1) * this.#pitch + x + 1;
    const behind = at - dx - dy * this.#pitch;
    this.#jump(cell, x, y, straightOf(dx, dy), cost);
    for (let side = -1; side <= 1; side += 2) {
      const aside = level ? side * this.#pitch : side;
      if (this.#open[behind + aside] === 1 || this.#open[at + aside] === 0) continue;
      this.#jump(cell, x, y, level ? straightOf(0, side) : straightOf(side, 0), cost);
      this.#slant(cell, x, y, level ? diagonalOf(dx, side) : diagonalOf(side, dy), cost);
    }
  }

  /** Goes diagonally as far as it can, and jumps along both axes from each cell where that may lead somewhere. */
  #slant(parent: number, x: number, y: number, direction: number, cost: number): void {
    const dx = ACROSS[direction];
    const dy = UP[direction];
    for (;;) {
      const jump = this.#jumps[8 * ((y + 1) * this.#pitch + x + 1) + direction];
      const toColumn = (this.#goalX - x) * dx;
      const toRow = (this.#goalY - y) * dy;
      const toGoal = toColumn < toRow ? toColumn : toRow;
      const steps = toGoal > 0 && toGoal <= Math.abs(jump) ? toGoal : jump;
      if (steps <= 0) return;
      x += steps * dx;
      y += steps * dy;
      cost += steps * this.#diagonal;
      if (x === this.#goalX && y === this.#goalY) return this.#offer(parent, x, y, cost);
      this.#jump(parent, x, y, straightOf(dx, 0), cost);
      this.#jump(parent, x, y, straightOf(0, dy), cost);
    }
  }

  #jump(parent: number, x: number, y: number, direction: number, cost: number): void {
    const dx = ACROSS[direction];
    const dy = UP[direction];
    let steps = this.#jumps[8 * ((y + 1) * this.#pitch + x + 1) + direction];
    if (dx === 0 ? x === this.#goalX : y === this.#goalY) {
      const toGoal = (this.#goalX - x) * dx + (this.#goalY - y) * dy;
      if (toGoal > 0 && toGoal <= Math.abs(steps)) steps = toGoal;
    }
    if (steps > 0)
      this.#offer(parent, x + steps * dx, y + steps * dy, cost + steps * this.#straight);
  }

  #offer(parent: number, x: number, y: number, cost: number): void {
    const frontier = this.#frontier;
    const cell = y * this.#width + x;
    const best = frontier.toBeat(cell);
    if (cost > best) return;
    if (cost === best) {
      if (this.#comesFirst(parent, frontier.parents[cell], cell)) frontier.parents[cell] = parent;
      return;
    }
    const across = Math.abs(x - this.#goalX);
    const up = Math.abs(y - this.#goalY);
    const rest = Math.abs(across - up) * this.#straight + Math.min(across, up) * this.#diagonal;
    const estimate = Math.max(
      rest * UNDERESTIMATE,
      this.#landmarks.estimate((y + 1) * this.#pitch + x + 1, this.#goal),
    );
    frontier.reach(cell, parent, cost, cost + estimate);
  }

  /** Whether the route to `cell` by way of `a` comes before that by way of `b`. */
  #comesFirst(a: number, b: number, cell: number): boolean {
    const { costs, parents } = this.#frontier;
    let afterA = cell;
    let afterB = cell;
    while (a !== b)
      if (costs[a] > costs[b]) a = parents[(afterA = a)];
      else b = parents[(afterB = b)];
    return this.#rank(a, afterA) < this.#rank(a, afterB);
  }

  /** Orders the jumps from one cell: by the first step, then the more diagonals, then the last step. */
  #rank(from: number, to: number): number {
    const { diagonal, diagonals, straight } = this.#legOf(from, to);
    return (diagonals > 0 ? diagonal : straight) * 0x100000 - diagonals * 8 + straight;
  }

  #legOf(from: number, to: number): Leg {
    const width = this.#width;
    const across = (to % width) - (from % width);
    const up = ((to / width) | 0) - ((from / width) | 0);
    const level = Math.abs(across) > Math.abs(up);
    return {
      diagonal: diagonalOf(across, up),
      diagonals: Math.min(Math.abs(across), Math.abs(up)),
      straight: level ? straightOf(across, 0) : straightOf(0, up),
      steps: Math.max(Math.abs(across), Math.abs(up)),
    };
  }

  #stepsTo(goal: number): Uint8Array {
    const path = this.#frontier.pathTo(goal);
    const legs = path.slice(1).map((cell, i) => this.#legOf(path[i], cell));
    const length = legs.reduce((sum, { steps }) => sum + steps, 0);
    if (this.#directions.length < length) this.#directions = new Uint8Array(2 * length);
    const directions = this.#directions.subarray(0, length);
    let at = 0;
    for (const { diagonal, diagonals, straight, steps } of legs)
      for (let i = 0; i < steps; i++) directions[at++] = i < diagonals ? diagonal : straight;
    return directions;
  }
}

/** A jump: some steps in one diagonal direction, and the rest in a straight one. */
interface Leg {
  readonly diagonal: number;
  readonly diagonals: number;
  readonly straight: number;
  readonly steps: number;
}

const straightOf = (dx: number, dy: number): number =>
  dx > 0 ? EAST : dx < 0 ? WEST : dy > 0 ? NORTH : SOUTH;

const diagonalOf = (dx: number, dy: number): number => (dx > 0 ? 1 : 0) + (dy > 0 ? 2 : 0);

/** Fills in one direction's jumps, each from that of the cell ahead. Diagonal ones need the straight ones. */
function tabulate(jumps: Int16Array, { open, pitch }: Floor, direction: number): void {
  const [dx, dy] = [ACROSS[direction], UP[direction]];
  const rise = dy * pitch;
  const ahead = dx + rise;
  const aside = dy === 0 ? pitch : 1;
  const [level, upright] = [straightOf(dx, 0), straightOf(0, dy)];
  const order = ahead > 0 ? -1 : 1;
  const end = ahead > 0 ? -1 : open.length;
  for (let at = ahead > 0 ? open.length - 1 : 0; at !== end; at += order) {
    const next = at + ahead;
    if (open[at] === 0 || (open[next] & open[at + dx] & open[at + rise]) === 0) continue;
    const turns =
      direction < SOUTH
        ? jumps[8 * next + level] > 0 || jumps[8 * next + upright] > 0
        : open[next + aside] > open[at + aside] || open[next - aside] > open[at - aside];
    const further = jumps[8 * next + direction];
    jumps[8 * at + direction] = turns ? 1 : further > 0 ? further + 1 : further - 1;
  }
}
