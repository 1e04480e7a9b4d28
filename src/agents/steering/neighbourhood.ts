import { fail, show } from '../../base/errors.js';
import {
  isLive,
  NeighbourBuffer,
  questionOf,
  rowOf,
  rowsFor,
  STRIDE,
  tableOf,
  type LiveTable,
  type Question,
} from '../../world/internal.js';
import { kinematicsOf, type Kinematics } from './kinematics.js';
import type { SteeringContext } from './context.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { Neighbours, Thing } from './types.js';

/** Where a neighbour's squared distance lies, after its offset. */
export const SQUARED = 3;

const crowds = new WeakMap<object, Neighbourhood>();
const scratch = new MutableVec3();
const STILL = new MutableVec3();

/** The one crowd that all the behaviours given `neighbours` share. */
export function neighbourhoodOf(neighbours: unknown, what: string): Neighbourhood {
  if (typeof neighbours !== 'function')
    fail(
      `${what} needs a function that lists agents, such as near(bird, 5), not ${show(neighbours)}.`,
    );
  if (!crowds.has(neighbours))
    crowds.set(neighbours, new Neighbourhood(neighbours as Neighbours<object, unknown>, what));
  return crowds.get(neighbours) as Neighbourhood;
}

/** An agent's neighbours as flat numbers, gathered at most once in its turn. */
export class Neighbourhood {
  count = 0;
  /** For each neighbour: the x, y and z of its offset, and its squared distance. */
  offsets = new Float64Array(0);
  #found = new NeighbourBuffer();
  /** Rows of `#width` numbers, as `#found` numbers them. Without them, the neighbours are at rest. */
  #velocities: Float64Array | undefined = undefined;
  #width = 3;
  #mover: SteeringContext | undefined = undefined;
  #turn = -1;
  #fields: Kinematics | undefined = undefined;
  /** The query, if `list` is a sensor of one kind, whose columns can then be read directly. */
  readonly #question: Question | undefined;

  constructor(
    private readonly list: Neighbours<object, unknown>,
    private readonly what: string,
  ) {
    const question = questionOf(list);
    if (question?.verb === 'near' && !Array.isArray(question.kinds)) this.#question = question;
  }

  around(me: SteeringContext): this {
    if (this.#turn === me.turn && this.#mover === me) return this;
    if (this.#question) this.#survey(me, this.#question);
    else this.#gather(me);
    this.count = this.#found.size;
    this.offsets = this.#found.offsets;
    this.#mover = me;
    this.#turn = me.turn;
    return this;
  }

  /** Sets `out` to the mean offset. */
  centre(out: MutableVec3): MutableVec3 {
    const { offsets, count } = this;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = 0, end = count << 2; at < end; at += 4) {
      x += offsets[at];
      y += offsets[at | 1];
      z += offsets[at | 2];
    }
    return out.set(x / count, y / count, z / count);
  }

  /** Sets `out` to the mean velocity of `count` neighbours from the `first`. */
  velocity(first: number, count: number, out: MutableVec3): MutableVec3 {
    const velocities = this.#velocities;
    const width = this.#width;
    const { rows } = this.#found;
    let x = 0;
    let y = 0;
    let z = 0;
    if (!velocities) return out.set(0, 0, 0);
    for (let i = first, end = first + count; i < end; i++) {
      const at = Math.imul(rows[i], width);
      x += velocities[at];
      y += velocities[(at + 1) | 0];
      if (width > 2) z += velocities[(at + 2) | 0];
    }
    return out.set(x / count, y / count, z / count);
  }

  #fieldsOf(table: LiveTable): Kinematics {
    return (this.#fields = kinematicsOf(table, this.#fields));
  }

  #survey(me: SteeringContext, question: Question): void {
    const search = rowsFor(me.table, me.row, question);
    const table = search.tableAt(0) as LiveTable;
    table.located();
    this.#found = search.trade(this.#found);
    const { column } = this.#fieldsOf(table).velocity;
    this.#velocities = column?.seen;
    this.#width = column?.width ?? 0;
  }

  #gather(me: SteeringContext): void {
    const others = this.list(me.self, me.input);
    if (!Array.isArray(others))
      fail(`The neighbours of ${this.what} must be a list, as near() gives, not ${show(others)}.`);
    this.#found.reserve(others.length);
    const { offsets, rows } = this.#found;
    if (this.#velocities?.length !== 3 * rows.length)
      this.#velocities = new Float64Array(3 * rows.length);
    const velocities = this.#velocities;
    const { id } = me.self;
    let count = 0;
    for (const other of others as Thing[]) {
      if (other.id === id) continue;
      const live = isLive(other) ? this.#fieldsOf(tableOf(other)) : undefined;
      if (!(live ? live.position.column : other.position))
        fail(`Each neighbour of ${this.what} needs a position.`);
      if (live) live.position.read(rowOf(other), scratch);
      else scratch.read(other.position);
      me.relate(scratch).store(offsets, count * STRIDE);
      offsets[count * STRIDE + SQUARED] = scratch.dot(scratch);
      if (live) live.velocity.read(rowOf(other), scratch);
      else scratch.read(other.velocity ?? STILL);
      scratch.store(velocities, 3 * count);
      rows[count] = count++;
    }
    this.#found.size = count;
  }
}
