/** The points at which a shortest route can bend. */
import { cos, sin, TAU, wrapAngle } from '../../../base/math.js';
import {
  add,
  angle,
  fromAngle,
  normalize,
  subtract,
  type Vec3,
  type Vector,
} from '../../../base/vec.js';
import { outlines, type Shape } from '../shapes.js';

export interface Corner extends Vec3 {
  /** The way out of its shape. */
  readonly normal: Vec3;
  /** The greatest sine of the angle between a leg and the surface, for a leg that hugs the shape. */
  readonly slack: number;
}

/** How far corners stand off, so that a leg between two of them touches nothing. */
export const MARGIN = 1e-6;
/** The most that a route turns at one corner of a curve. */
const ARC = TAU / 16;
/** How much further from the centre than its curve a corner can be. Spheres are coarsest. */
export const BULGE = 1 / cos(TAU / 12);

/** The corners of `shape`, grown by `clearance`. Those of flat shapes are at the depth `z`. */
export function cornersOf(shape: Shape, clearance: number, z: number, is3D: boolean): Corner[] {
  const arc = (centre: Vector, radius: number, from: number, turn: number): Corner[] => {
    const length = radius > 0 ? Math.ceil(turn / ARC - 1e-9) : 1;
    const half = turn / length / 2;
    const reach = (radius > 0 ? radius / cos(half) : 0) + MARGIN;
    return Array.from({ length }, (_, i) =>
      corner({ ...centre, z }, fromAngle(from + (2 * i + 1) * half), reach, sin(half) + 1e-3),
    );
  };
  if (shape.type === 'circle') {
    const { centre, radius } = shape;
    if (is3D && centre.z !== undefined) return ball(centre, radius + clearance);
    const depth = centre.z ?? 0;
    const section = Math.max(0, (radius + clearance) * (radius + clearance) - depth * depth);
    return arc(centre, Math.sqrt(section), 0, TAU);
  }
  if (shape.type === 'wall') {
    const along = angle(subtract(shape.to, shape.from));
    const radius = shape.thickness / 2 + clearance;
    return [
      ...arc(shape.to, radius, along - TAU / 4, TAU / 2),
      ...arc(shape.from, radius, along + TAU / 4, TAU / 2),
    ];
  }
  return outlines(shape).flatMap((points) =>
    points.flatMap((point, i) => {
      const arriving = angle(subtract(point, points[(i + points.length - 1) % points.length]));
      const turn = wrapAngle(angle(subtract(points[(i + 1) % points.length], point)) - arriving);
      return turn > 1e-9 ? arc(point, clearance, arriving - TAU / 4, turn) : [];
    }),
  );
}

function ball(centre: Vector, radius: number): Corner[] {
  const signs = [-1, 0, 1];
  return signs
    .flatMap((x) => signs.flatMap((y) => signs.map((z) => ({ x, y, z }))))
    .filter(({ x, y, z }) => x || y || z)
    .map((way) => corner(centre as Vec3, normalize(way), radius * BULGE + MARGIN, 0.75));
}

function corner(centre: Vec3, normal: Vector, reach: number, slack: number): Corner {
  const { x, y, z } = add(centre, normal, reach);
  return { x, y, z, normal: { x: normal.x, y: normal.y, z: normal.z ?? 0 }, slack };
}
