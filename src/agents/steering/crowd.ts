import { fail, show } from '../../world/errors.js';
import type { Mover } from './mover.js';
import { Triple } from './triple.js';
import type { Neighbours } from './types.js';

/** The numbers kept for a neighbour: its offset, its squared distance and its velocity. */
export const STRIDE = 7;
export const SQUARED = 3;
export const VELOCITY = 4;

const crowds = new WeakMap<object, Crowd>();
const scratch = new Triple();

/** The one crowd that all the behaviours given `neighbours` share. */
export function crowdOf(neighbours: unknown, what: string): Crowd {
  if (typeof neighbours !== 'function')
    fail(
      `${what} needs a function that lists agents, such as near(bird, 5), not ${show(neighbours)}.`,
    );
  if (!crowds.has(neighbours))
    crowds.set(neighbours, new Crowd(neighbours as Neighbours<object, unknown>));
  return crowds.get(neighbours) as Crowd;
}

/** An agent's neighbours as flat numbers, gathered at most once in its turn. */
export class Crowd {
  count = 0;
  cells = new Float64Array(16 * STRIDE);
  #mover: Mover | undefined = undefined;
  #turn = -1;

  constructor(private readonly list: Neighbours<object, unknown>) {}

  around(me: Mover): this {
    if (this.#turn === me.turn && this.#mover === me) return this;
    this.#gather(me);
    this.#mover = me;
    this.#turn = me.turn;
    return this;
  }

  /** Sets `out` to the three numbers from `at`. */
  vector(at: number, out: Triple): Triple {
    const { cells } = this;
    return out.set(cells[at], cells[at + 1], cells[at + 2]);
  }

  /** Sets `out` to the mean of the vectors that start `first` numbers into each neighbour. */
  mean(first: number, out: Triple): Triple {
    const { cells, count } = this;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = first; at < count * STRIDE; at += STRIDE) {
      x += cells[at];
      y += cells[at + 1];
      z += cells[at + 2];
    }
    return out.set(x / count, y / count, z / count);
  }

  #gather(me: Mover): void {
    const others = this.list(me.self, me.input);
    if (this.cells.length < others.length * STRIDE)
      this.cells = new Float64Array(2 * others.length * STRIDE);
    const { cells } = this;
    const { id } = me.self;
    let at = 0;
    for (const other of others) {
      if (other.id === id) continue;
      const { x, y, z } = me.relate(scratch.read(other.position));
      const { velocity } = other;
      cells[at++] = x;
      cells[at++] = y;
      cells[at++] = z;
      cells[at++] = x * x + y * y + z * z;
      cells[at++] = velocity?.x ?? 0;
      cells[at++] = velocity?.y ?? 0;
      cells[at++] = velocity?.z ?? 0;
    }
    this.count = at / STRIDE;
  }
}
