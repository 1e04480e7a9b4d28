import Flatbush from 'flatbush';
import type { Vec2 } from '../../base/vec.js';

/** A rectangle whose sides lie along the axes. */
export type BoundingBox = [left: number, bottom: number, right: number, top: number];

/** The least box that holds some points. */
export function boxOf(points: Iterable<Vec2>): BoundingBox {
  const box: BoundingBox = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of points) {
    box[0] = Math.min(box[0], x);
    box[1] = Math.min(box[1], y);
    box[2] = Math.max(box[2], x);
    box[3] = Math.max(box[3], y);
  }
  return box;
}

/** An R-tree of one or more items, which finds them by their numbers. */
export function indexOf<T>(items: readonly T[], pointsOf: (item: T) => Iterable<Vec2>): Flatbush {
  const index = new Flatbush(items.length, 8);
  for (const item of items) index.add(...boxOf(pointsOf(item)));
  index.finish();
  return index;
}
