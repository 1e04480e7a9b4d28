import type { Floor } from './floor.js';

const LANDMARKS = 8;
/** Their table would take too much memory on a grid with more cells than this. */
const MAX_CELLS = 0x200000;
/** Costs are kept in this many parts of a step. */
const PARTS = 1024;
/** It makes up for that rounding on every step, with some to spare. */
const UNDERESTIMATE = 1 - 2 / PARTS;

/**
 * The costs from a few far-flung cells, which bound the cost between any two (Goldberg and Harrelson's
 * ALT). One is added each time that searches have cost as much as it will. Cells go by their indices on the floor.
 */
export class Landmarks {
  #count = 0;
  #work = 0;
  /** For each cell, 1 more than its cost from each landmark, or 0 if there is no way. */
  #costs = new Int32Array(0);
  readonly #unit: number;

  constructor(private readonly floor: Floor) {
    this.#unit = floor.straight / PARTS;
  }

  /** Less than the cost between two cells. From one cell to the next it falls by less than the step. */
  estimate(from: number, to: number): number {
    const costs = this.#costs;
    let most = 0;
    for (let i = 0; i < this.#count; i++)
      most = Math.max(most, Math.abs(costs[LANDMARKS * from + i] - costs[LANDMARKS * to + i]));
    return most * this.#unit * UNDERESTIMATE;
  }

  /** Notes what searches have cost. The next one is from `start`. */
  spend(work: number, start: number): void {
    const { length } = this.floor.open;
    this.#work += work;
    if (this.#work < length || this.#count === LANDMARKS || length > MAX_CELLS) return;
    if (this.#count === 0) this.#costs = new Int32Array(LANDMARKS * length);
    // Where no landmark reaches yet, the start stands in for one, to find the cell that is furthest.
    const covered = this.#nearest(start, this.#count) > 0;
    if (!covered) this.#record(start);
    this.#record(this.#furthest(this.#count + +!covered));
    this.#count++;
    this.#work = 0;
  }

  #record(source: number): void {
    const { costs } = this.floor.spread(source);
    for (let at = 0; at < costs.length; at++)
      this.#costs[LANDMARKS * at + this.#count] =
        costs[at] < Infinity ? 1 + Math.min(0x7ffffffe, costs[at] / this.#unit) : 0;
  }

  #furthest(landmarks: number): number {
    let furthest = 0;
    for (let at = 0, most = 0; at < this.floor.open.length; at++) {
      const cost = this.#nearest(at, landmarks);
      if (cost <= most) continue;
      furthest = at;
      most = cost;
    }
    return furthest;
  }

  /** The cost from the nearest of the first landmarks, or 0 if none has a way there. */
  #nearest(at: number, landmarks: number): number {
    let least = 0;
    for (let i = 0; i < landmarks; i++) {
      const cost = this.#costs[LANDMARKS * at + i];
      if (cost > 0 && (least === 0 || cost < least)) least = cost;
    }
    return least;
  }
}
