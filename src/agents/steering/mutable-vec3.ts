import type { Vec3, Vector } from '../../base/vec.js';

/** The factor that brings a vector of this squared length within `max`. */
export const shortening = (squared: number, max: number): number =>
  squared > max * max ? max / Math.sqrt(squared) : 1;

/**
 * A vector that changes in place, so that steering allocates nothing. In 2D its `z` is 0. A method
 * that changes it returns it.
 *
 * @example const away = new MutableVec3(); // made once, and written in every turn
 */
export class MutableVec3 implements Vec3 {
  // Each starts as a fraction, so that V8 stores it as a float and never changes the layout.
  /** The first axis. A new vector is zero. */
  x = 0.5;
  /** The second axis. */
  y = 0.5;
  /** The third axis. */
  z = 0.5;

  constructor() {
    this.set(0, 0, 0);
  }

  /** Sets all three axes. */
  set(x: number, y: number, z: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  /** Copies a vector of any other class. */
  read(v: Vector): this {
    return this.set(v.x, v.y, v.z ?? 0);
  }

  /** Copies three numbers of an array. */
  load(cells: Float64Array, at: number): this {
    return this.set(cells[at], cells[at + 1], cells[at + 2]);
  }

  /** Writes its three numbers to an array. */
  store(cells: Float64Array, at: number): void {
    cells[at] = this.x;
    cells[at + 1] = this.y;
    cells[at + 2] = this.z;
  }

  // These do not call `set`: a call that is not inlined would allocate each number that it passes.
  /** Becomes `v` × `times`. */
  copy(v: MutableVec3, times = 1): this {
    this.x = v.x * times;
    this.y = v.y * times;
    this.z = v.z * times;
    return this;
  }

  /** Adds `v` × `times`. */
  add(v: MutableVec3, times = 1): this {
    this.x += v.x * times;
    this.y += v.y * times;
    this.z += v.z * times;
    return this;
  }

  /** Multiplies it by `times`. */
  scale(times: number): this {
    this.x *= times;
    this.y *= times;
    this.z *= times;
    return this;
  }

  /** Its dot product with `v`. */
  dot(v: MutableVec3): number {
    return this.x * v.x + this.y * v.y + this.z * v.z;
  }

  /** Its Euclidean length. */
  length(): number {
    const { x, y, z } = this;
    return Math.sqrt(x * x + y * y + z * z);
  }

  /** Gives it the length `size`. A zero vector stays zero. */
  resize(size: number): this {
    const length = this.length();
    return length > 0 ? this.scale(size / length) : this;
  }

  /** Shortens it to the length `max`, if it is longer. */
  limit(max: number): this {
    const { x, y, z } = this;
    return this.scale(shortening(x * x + y * y + z * z, max));
  }

  /** Removes the part that lies along the unit vector `axis`. */
  across(axis: MutableVec3): this {
    return this.add(axis, -this.dot(axis));
  }

  /** Becomes the level unit vector to the left of `forward`. */
  leftOf(forward: MutableVec3): this {
    return forward.x || forward.y
      ? this.set(-forward.y, forward.x, 0).resize(1)
      : this.set(0, 1, 0);
  }

  /** Turns (ahead, left, up) into the world's axes, for something that faces along `forward`. */
  orient(forward: MutableVec3): this {
    const { x, y, z } = forward;
    const level = Math.sqrt(x * x + y * y);
    const leftX = level > 0 ? -y / level : 0;
    const leftY = level > 0 ? x / level : 1;
    return this.set(
      this.x * x + this.y * leftX - this.z * z * leftY,
      this.x * y + this.y * leftY + this.z * z * leftX,
      this.x * z + this.z * level,
    );
  }

  /** A plain copy, with a `z` only if `is3D`. */
  plain(is3D: boolean): Vector {
    const { x, y, z } = this;
    return is3D ? { x, y, z } : { x, y };
  }
}
