import { fail, show } from '../../world/errors.js';
import { FIND, reserveFinds, surveyOf, type Finds } from '../../world/raw.js';
import type { Mover } from './mover.js';
import { Triple } from './triple.js';
import type { Neighbours } from './types.js';

/** Where a neighbour's squared distance lies, after its offset. */
export const SQUARED = 3;

const crowds = new WeakMap<object, Crowd>();
const scratch = new Triple();

/** The one crowd that all the behaviours given `neighbours` share. */
export function crowdOf(neighbours: unknown, what: string): Crowd {
  if (typeof neighbours !== 'function')
    fail(
      `${what} needs a function that lists agents, such as near(bird, 5), not ${show(neighbours)}.`,
    );
  if (!crowds.has(neighbours))
    crowds.set(neighbours, new Crowd(neighbours as Neighbours<object, unknown>, what));
  return crowds.get(neighbours) as Crowd;
}

/** Sets `out` to the mean of a crowd's offsets or velocities. */
export function meanOf(cells: Float64Array, count: number, out: Triple): Triple {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let at = 0; at < count * FIND; at += FIND) {
    x += cells[at];
    y += cells[at + 1];
    z += cells[at + 2];
  }
  return out.set(x, y, z).scale(1 / count);
}

/** An agent's neighbours as flat numbers, gathered at most once in its turn. */
export class Crowd implements Finds {
  count = 0;
  offsets: Float64Array = new Float64Array(0);
  velocities: Float64Array = new Float64Array(0);
  #mover: Mover | undefined = undefined;
  #turn = -1;
  readonly #survey: ReturnType<typeof surveyOf>;

  constructor(
    private readonly list: Neighbours<object, unknown>,
    private readonly what: string,
  ) {
    this.#survey = surveyOf(list);
  }

  around(me: Mover): this {
    if (this.#turn === me.turn && this.#mover === me) return this;
    if (this.#survey) this.#survey(me.self, this);
    else this.#gather(me);
    this.#mover = me;
    this.#turn = me.turn;
    return this;
  }

  #gather(me: Mover): void {
    const others = this.list(me.self, me.input);
    if (!Array.isArray(others as unknown))
      fail(`The neighbours of ${this.what} must be a list, as near() gives, not ${show(others)}.`);
    reserveFinds(this, others.length);
    const { offsets, velocities } = this;
    const self = me.self.id;
    let at = 0;
    for (const { id, position, velocity } of others) {
      if (id === self) continue;
      if (!position) fail(`Each neighbour of ${this.what} needs a position.`);
      me.relate(scratch.read(position)).store(offsets, at);
      offsets[at + SQUARED] = scratch.dot(scratch);
      (velocity ? scratch.read(velocity) : scratch.set(0, 0, 0)).store(velocities, at);
      at += FIND;
    }
    this.count = at / FIND;
  }
}
