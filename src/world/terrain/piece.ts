import type { Vec2, Vec3, Vector } from '../../base/vec.js';
import { outlines, type Shape } from './shapes.js';

/** The slack that keeps a ray from slipping between two pieces that touch. */
export const SKIN = 1e-9;

/** The pieces of a shape that has been moved by `shift`. */
export function piecesOf(shape: Shape, shift: Vec3): Piece[] {
  if (shape.type === 'circle')
    return [new Piece(shape, shape.centre, shape.centre, shape.radius, shift)];
  if (shape.type === 'wall')
    return [new Piece(shape, shape.from, shape.to, shape.thickness / 2, shift)];
  return outlines(shape).flatMap((corners) =>
    corners.map(
      (corner, i) => new Piece(shape, corner, corners[(i + 1) % corners.length], 0, shift),
    ),
  );
}

/** All the points within `radius` of a line: a circle, a wall, or one side of a polygon. */
export class Piece {
  declare readonly x: number;
  declare readonly y: number;
  declare readonly z: number;
  /** The line's other end. */
  declare readonly endX: number;
  declare readonly endY: number;
  /** 1 for a sphere, and 0 for a piece that is the same at every depth. */
  declare readonly round: number;
  declare readonly length: number;
  /** The line's direction. A polygon lies to its left. */
  declare readonly alongX: number;
  declare readonly alongY: number;

  constructor(
    readonly shape: Shape,
    from: Vector,
    to: Vec2,
    readonly radius: number,
    shift: Vec3,
  ) {
    const x = to.x - from.x;
    const y = to.y - from.y;
    this.x = from.x + shift.x;
    this.y = from.y + shift.y;
    this.endX = to.x + shift.x;
    this.endY = to.y + shift.y;
    this.z = (from.z ?? 0) + shift.z;
    this.round = from.z === undefined ? 0 : 1;
    this.length = Math.sqrt(x * x + y * y);
    this.alongX = this.length > 0 ? x / this.length : 1;
    this.alongY = this.length > 0 ? y / this.length : 0;
  }

  /** The signed distance from the surface to a point. It sets `normal` to the way out. */
  gap(x: number, y: number, z: number, normal: Vec3): number {
    const { alongX, alongY } = this;
    const along = (x - this.x) * alongX + (y - this.y) * alongY;
    const nearest = along < 0 ? 0 : along > this.length ? this.length : along;
    const dx = x - this.x - nearest * alongX;
    const dy = y - this.y - nearest * alongY;
    const dz = (z - this.z) * this.round;
    const distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
    const apart = distance > SKIN;
    normal.x = apart ? dx / distance : alongY;
    normal.y = apart ? dy / distance : -alongX;
    normal.z = apart ? dz / distance : 0;
    return distance - this.radius;
  }

  /**
   * The fraction of `step` at which a ball from `from` first touches, or Infinity. A ball that
   * overlaps already may move away. It sets `normal` when there is a hit.
   */
  sweep(from: Vec3, step: Vec3, clearance: number, normal: Vec3): number {
    const gap = this.gap(from.x, from.y, from.z, normal);
    if (gap <= clearance + SKIN) {
      const closing = normal.x * step.x + normal.y * step.y + normal.z * step.z < -SKIN;
      return closing || gap < -SKIN ? 0 : Infinity;
    }
    const { alongX, alongY, length } = this;
    const reach = this.radius + clearance;
    const x = (from.x - this.x) * alongX + (from.y - this.y) * alongY;
    const y = (from.y - this.y) * alongX - (from.x - this.x) * alongY;
    const z = (from.z - this.z) * this.round;
    const dx = step.x * alongX + step.y * alongY;
    const dy = step.y * alongX - step.x * alongY;
    const dz = step.z * this.round;
    if (length > 0 && y * dy < 0) {
      const side = Math.sign(y);
      const time = (side * reach - y) / dy;
      const along = x + dx * time;
      if (time >= 0 && along >= -SKIN && along <= length + SKIN) {
        normal.x = 0 - side * alongY;
        normal.y = side * alongX + 0;
        return time <= 1 ? time : Infinity;
      }
    }
    let time = meetBall(x, y, z, dx, dy, dz, reach);
    if (length > 0) time = Math.min(time, meetBall(x - length, y, z, dx, dy, dz, reach));
    if (time > 1) return Infinity;
    this.gap(from.x + step.x * time, from.y + step.y * time, from.z + step.z * time, normal);
    return time;
  }
}

/** When a moving point comes within `radius` of the origin. */
function meetBall(
  x: number,
  y: number,
  z: number,
  dx: number,
  dy: number,
  dz: number,
  radius: number,
): number {
  const speed = dx * dx + dy * dy + dz * dz;
  const closest = -(x * dx + y * dy + z * dz) / speed;
  const missX = x + dx * closest;
  const missY = y + dy * closest;
  const missZ = z + dz * closest;
  const room = radius * radius - missX * missX - missY * missY - missZ * missZ;
  return closest > 0 && room > 0 ? closest - Math.sqrt(room / speed) : Infinity;
}
