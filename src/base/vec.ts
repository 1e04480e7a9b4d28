/** Vector arithmetic in 2D and 3D. Each result is new, and has the dimensions of the first argument. */
import { atan2, cos, sin } from './math.js';

/** A point or a direction in the plane. */
export interface Vec2 {
  x: number;
  y: number;
}

/** A point or a direction in three dimensions. */
export interface Vec3 extends Vec2 {
  z: number;
}

/** A vector of either dimension. A missing `z` counts as 0. */
export interface Vector extends Vec2 {
  z?: number;
}

/** A vector with the dimensions of `model`. */
export function like<V extends Vector>(model: V, x: number, y: number, z: number): V {
  return (model.z === undefined ? { x, y } : { x, y, z }) as V;
}

// V8 inlines only so much into a callback, so the flat cases of the commonest functions are kept short.

/** `a + b × times`. */
export function add<V extends Vector>(a: V, b: Vector, times = 1): V {
  if (a.z !== undefined) return add3D(a, b, times);
  return { x: a.x + b.x * times, y: a.y + b.y * times } as V;
}

const add3D = <V extends Vector>(a: V, b: Vector, times: number): V =>
  ({ x: a.x + b.x * times, y: a.y + b.y * times, z: (a.z ?? 0) + (b.z ?? 0) * times }) as V;

/** `a − b`. Between positions use `offsetTo`, which knows about wrapping. */
export const subtract = <V extends Vector>(a: V, b: Vector): V => add(a, b, -1);

/** `v × factor`. */
export const scale = <V extends Vector>(v: V, factor: number): V =>
  v.z === undefined ? ({ x: v.x * factor, y: v.y * factor } as V) : scale3D(v, factor);

const scale3D = <V extends Vector>(v: V, factor: number): V =>
  ({ x: v.x * factor, y: v.y * factor, z: (v.z ?? 0) * factor }) as V;

/** The dot product. */
export const dot = (a: Vector, b: Vector): number =>
  a.x * b.x + a.y * b.y + (a.z ?? 0) * (b.z ?? 0);

/** The z part of the cross product: above 0 when `b` points to the left of `a`. */
export const cross = (a: Vector, b: Vector): number => a.x * b.y - a.y * b.x;

/** The Euclidean length. */
export const length = ({ x, y, z }: Vector): number =>
  Math.sqrt(x * x + y * y + (z ?? 0) * (z ?? 0));

/** The straight distance between two points. In a space that wraps, use `distanceTo`. */
export const distance = (a: Vector, b: Vector): number =>
  length({ x: a.x - b.x, y: a.y - b.y, z: (a.z ?? 0) - (b.z ?? 0) });

/** `v` at the length `size`. A zero vector stays zero. */
export function normalize<V extends Vector>(v: V, size = 1): V {
  const now = length(v);
  return scale(v, now > 0 ? size / now : 0);
}

/** `v`, shortened to `max` if it is longer. */
export function limit<V extends Vector>(v: V, max: number): V {
  const now = length(v);
  return scale(v, now > max ? max / now : 1);
}

/** The direction of `v` in the xy plane, in radians from the x axis toward the y axis. */
export const angle = (v: Vector): number => atan2(v.y, v.x);

/** The vector of length `size` that points along `radians`. */
export const fromAngle = (radians: number, size = 1): Vec2 => ({
  x: size * cos(radians),
  y: size * sin(radians),
});

/** `v`, turned about the z axis. */
export function rotate<V extends Vector>(v: V, radians: number): V {
  const { x, y } = fromAngle(radians);
  return like(v, v.x * x - v.y * y, v.x * y + v.y * x, v.z ?? 0);
}
