/**
 * What Pincer knows about an array or object that it made, so that it need not look through it again.
 *
 * The knowledge is in private fields, which no spread, clone or comparison can see. A WeakMap would
 * do the same, at forty times the cost.
 */

/** A constructor that returns an object makes its subclass put private fields on that object. */
export class Adopter {
  constructor(target: object) {
    return target;
  }
}

/** The mark of a frozen list with nothing live in it. */
export const PLAIN = -1;
/** The mark of a copy of a field's list, which a callback is free to change. */
export const WORKING = -2;

class Marked extends Adopter {
  #height = 0;
  #size = 0;

  static mark<T extends object>(this: void, value: T, height: number, size = 0): T {
    const marked = #height in value ? value : new Marked(value);
    marked.#height = height;
    marked.#size = size;
    return value;
  }

  static heightOf(this: void, value: object): number {
    return #height in value ? value.#height : 0;
  }

  static sizeOf(this: void, value: object): number {
    return #size in value ? value.#size : 0;
  }
}

export const {
  /** Marks a container before it is frozen. A height above 0 says that it is frozen throughout. */
  mark,
  /** How many levels a stored container has, or `PLAIN` or `WORKING`, or 0 if it has no mark. */
  heightOf,
  /** How many values a stored container holds at all levels, counting a shared part at each use. */
  sizeOf,
} = Marked;
