/** The shapes of a Tiled map's objects. */
import { TAU } from '../../base/math.js';
import { add, fromAngle, rotate, type Vec2 } from '../../base/vec.js';
import type { ShapeInput } from '../../world/terrain/shapes.js';
import type { TiledObject } from './tiled-file.js';

const ELLIPSE_SIDES = 24;

/** The ground that an object covers, in the level's cells. */
export interface Figure {
  readonly centre: Vec2;
  /** There are none for a point. */
  readonly shapes: readonly ShapeInput[];
  /** The lower left and upper right corners, if it is a rectangle of whole cells. */
  readonly block?: readonly [Vec2, Vec2];
}

/**
 * `place` turns the map's pixels into cells from the level's corner. `alignment` says which point of a
 * tile object its x and y give; any other object is given by its top left.
 */
export function figureOf(
  object: TiledObject,
  alignment: string,
  place: (pixel: Vec2) => Vec2,
): Figure {
  const { width = 0, height = 0, rotation = 0, polygon, polyline } = object;
  const share = (low: string, high: string): number =>
    !object.gid || alignment.includes(low) ? 0 : alignment.includes(high) ? 1 : 0.5;
  const corner = { x: -share('left', 'right') * width, y: -share('top', 'bottom') * height };
  const at = (local: Vec2): Vec2 =>
    place(add({ x: object.x, y: object.y }, rotate(local, (rotation * TAU) / 360)));
  const within = (x: number, y: number): Vec2 => at(add(corner, { x: x * width, y: y * height }));
  const points = (polygon ?? polyline)?.map(at);
  if (points) {
    const centre = points.reduce((sum, point) => add(sum, point, 1 / points.length), {
      x: 0,
      y: 0,
    });
    const walls = points.slice(1).map((to, i) => ({ from: points[i], to }));
    const long = walls.filter(({ from, to }) => from.x !== to.x || from.y !== to.y);
    return { centre, shapes: polygon ? [{ points }] : long };
  }
  const centre = within(0.5, 0.5);
  if (width === 0 && height === 0) return { centre, shapes: [] };
  if (width === 0 || height === 0)
    return { centre, shapes: [{ from: within(0, 0), to: within(1, 1) }] };
  if (object.ellipse) {
    const rim = Array.from({ length: ELLIPSE_SIDES }, (_, i) => {
      const { x, y } = fromAngle((i * TAU) / ELLIPSE_SIDES, 0.5);
      return within(0.5 + x, 0.5 + y);
    });
    return { centre, shapes: [{ points: rim }] };
  }
  const corners = [within(0, 1), within(1, 1), within(1, 0), within(0, 0)];
  const whole = rotation === 0 && corners.every(({ x, y }) => x % 1 === 0 && y % 1 === 0);
  return {
    centre,
    shapes: [{ points: corners }],
    block: whole ? [corners[0], corners[2]] : undefined,
  };
}
