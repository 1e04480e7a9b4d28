// The sizes of the three models, the values that show a program did the work, and what the
// hand-written programs share.
import seedrandom from 'seedrandom';

export const SIZES = {
  flocking: {
    small: { side: 100, birds: 200, vision: 5 },
    large: { side: 150, birds: 400, vision: 15 },
  },
  schelling: {
    small: { side: 40, people: 1000, within: 1, needs: 3 },
    large: { side: 100, people: 8000, within: 2, needs: 8 },
  },
  wolfSheep: {
    small: { side: 25, flock: 60, pack: 40, regrowth: 20, lambing: 0.2, whelping: 0.1 },
    large: { side: 100, flock: 1000, pack: 500, regrowth: 10, lambing: 0.4, whelping: 0.2 },
  },
};

export const STEPS = { flocking: 100, schelling: 20, wolfSheep: 100 };

/** The mean of each metric over seeds, and how far a mean of a few runs may stray from it. */
export const CHECKS = {
  flocking: { small: { meanNeighbours: [2.8, 0.15] }, large: { meanNeighbours: [30, 0.15] } },
  schelling: { small: { moves: [1650, 0.1] }, large: { moves: [7000, 0.1] } },
  wolfSheep: {
    small: {},
    large: { activations: [440_000, 0.1], sheep: [1400, 0.25], wolves: [2600, 0.25] },
  },
};

export const generator = (seed) => seedrandom.alea(String(seed));

export function shuffle(items, random, count = items.length) {
  for (let i = count - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    const item = items[i];
    items[i] = items[j];
    items[j] = item;
  }
  return items;
}

export const range = (count) => Array.from({ length: count }, (_, i) => i);

export const shortest = (gap, side) =>
  gap > side / 2 ? gap - side : gap < -side / 2 ? gap + side : gap;

export const wrap = (value, side) =>
  value < 0 ? value + side : value >= side ? value - side : value;

/** A random cell among the eight around `cell` that lie inside the grid. */
export function stepFrom(cell, side, random) {
  const x = cell % side;
  const y = (cell - x) / side;
  for (;;) {
    let way = Math.floor(random() * 8);
    if (way >= 4) way++;
    const toX = x + (way % 3) - 1;
    const toY = y + ((way / 3) | 0) - 1;
    if (toX >= 0 && toX < side && toY >= 0 && toY < side) return toY * side + toX;
  }
}

/** The flocking rule's sums for one bird. */
export class Steer {
  constructor(vision) {
    this.limit = vision * vision;
    this.x = this.y = 0.5;
    this.count = this.total = 0;
  }

  start() {
    this.x = this.y = this.count = 0;
  }

  sees(dx, dy) {
    return dx * dx + dy * dy <= this.limit;
  }

  add(dx, dy, vx, vy) {
    const pull = dx * dx + dy * dy < 1 ? 0.015 : 0.03;
    this.x += pull * dx + 0.05 * vx;
    this.y += pull * dy + 0.05 * vy;
    this.count++;
  }

  /** Leaves the new velocity in x and y. */
  turn(vx, vy) {
    const x = vx + this.x / (this.count || 1);
    const y = vy + this.y / (this.count || 1);
    const speed = Math.sqrt(x * x + y * y);
    this.x = x / speed;
    this.y = y / speed;
    this.total += this.count;
  }
}
