import Flatbush from 'flatbush';
import type { Piece } from './piece.js';

export type Box = [left: number, bottom: number, right: number, top: number];

const NONE: never[] = [];

/** Finds items by their boxes. */
export class BoxTree<T> {
  readonly #boxes: Flatbush | undefined;

  constructor(
    private readonly items: T[],
    box: (item: T) => Box,
  ) {
    if (items.length === 0) return;
    this.#boxes = new Flatbush(items.length, 8);
    for (const item of items) this.#boxes.add(...box(item));
    this.#boxes.finish();
  }

  within(left: number, bottom: number, right: number, top: number): T[] {
    if (!this.#boxes) return NONE;
    const found: unknown[] = this.#boxes.search(left, bottom, right, top);
    for (let i = 0; i < found.length; i++) found[i] = this.items[found[i] as number];
    return found as T[];
  }
}

export function boxOf(pieces: readonly Piece[]): Box {
  const box: Box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, alongX, alongY, length, radius } of pieces) {
    box[0] = Math.min(box[0], x - radius, x + alongX * length - radius);
    box[1] = Math.min(box[1], y - radius, y + alongY * length - radius);
    box[2] = Math.max(box[2], x + radius, x + alongX * length + radius);
    box[3] = Math.max(box[3], y + radius, y + alongY * length + radius);
  }
  return box;
}
