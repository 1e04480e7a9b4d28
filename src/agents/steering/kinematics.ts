import { fail } from '../../base/errors.js';
import { VectorField, type LiveTable, type NumberColumn } from '../../world/internal.js';
import { shortening, MutableVec3 } from './mutable-vec3.js';

/** The fields by which one kind's agents move, in one run. */
export class Kinematics {
  readonly position: VectorField;
  readonly velocity: VectorField;
  readonly acceleration: VectorField;

  constructor(readonly table: LiveTable) {
    this.position = new VectorField(table, 'position');
    this.velocity = new VectorField(table, 'velocity');
    this.acceleration = new VectorField(table, 'acceleration');
  }
}

/** A point mass under a force. */
interface PointMass {
  readonly force: MutableVec3;
  readonly velocity: MutableVec3;
  readonly step: number;
  readonly mass: number;
  readonly maxForce: number;
  readonly minSpeed: number;
  readonly maxSpeed: number;
}

/** The kinematics of a kind that can be steered, with its two vectors read and written together. */
export class SteeredFields extends Kinematics {
  private readonly positions = this.required('position');
  private readonly velocities = this.required('velocity');
  private readonly flat = this.table.space.dimensions < 3;
  private readonly locator = this.table.located();
  /** The corners of the space, between which a move is neither wrapped nor held. */
  readonly low = new MutableVec3();
  readonly high = new MutableVec3();

  constructor(table: LiveTable) {
    super(table);
    const { left, bottom, floor, width, height, depth } = table.space;
    this.high.set(left + width, bottom + height, floor + depth);
    if (width === Infinity) this.low.copy(this.high, -1);
    else this.low.set(left, bottom, floor);
  }

  read(row: number, position: MutableVec3, velocity: MutableVec3): void {
    const { positions, velocities } = this;
    const own = row === this.table.actorRow;
    const p = own ? positions.data : positions.seen;
    const v = own ? velocities.data : velocities.seen;
    const at = Math.imul(row, positions.width);
    const to = Math.imul(row, velocities.width);
    position.x = p[at];
    position.y = p[at + 1];
    position.z = positions.width > 2 ? p[at + 2] : 0;
    velocity.x = v[to];
    velocity.y = v[to + 1];
    velocity.z = velocities.width > 2 ? v[to + 2] : 0;
  }

  /** Gives an agent its new velocity, and moves it. Its row must be `movable`. */
  advance(row: number, velocity: MutableVec3, displacement: MutableVec3): void {
    this.velocity.write(row, velocity);
    this.locator.moveBy(row, displacement, 1);
  }

  /**
   * The fast path for a plain point mass: semi-implicit Euler in local variables. It applies in a
   * simultaneous stage, away from the edges. Elsewhere it changes nothing, and returns false.
   */
  advancePlainMass(row: number, body: PointMass): boolean {
    const { positions, velocities, low, high } = this;
    const { force, velocity, step, minSpeed } = body;
    const is3D = positions.width > 2;
    if (this.table.sequential === true) return false;
    const fz = this.flat === true ? 0 : force.z;
    const limited = shortening(force.x * force.x + force.y * force.y + fz * fz, body.maxForce);
    const times = step / body.mass;
    let vx = velocity.x + force.x * limited * times;
    let vy = velocity.y + force.y * limited * times;
    let vz = velocity.z + fz * limited * times;
    const squared = vx * vx + vy * vy + vz * vz;
    if (!(squared >= minSpeed * minSpeed)) return false;
    const slowed = shortening(squared, body.maxSpeed);
    vx *= slowed;
    vy *= slowed;
    vz *= slowed;
    const p = positions.data;
    const at = Math.imul(row, positions.width);
    const x = p[at] + vx * step;
    const y = p[at + 1] + vy * step;
    const z = (is3D ? p[at + 2] : 0) + vz * step;
    if (!(x > low.x && x < high.x && y > low.y && y < high.y)) return false;
    if (this.flat === true ? z !== 0 : !(z > low.z && z < high.z)) return false;
    // Raw writes are safe here: in a simultaneous stage the indexes and other agents read the old copy.
    p[at] = x;
    p[at + 1] = y;
    if (is3D) p[at + 2] = z;
    const v = velocities.data;
    const to = Math.imul(row, velocities.width);
    v[to] = vx;
    v[to + 1] = vy;
    if (velocities.width > 2) v[to + 2] = vz;
    positions.touch(row);
    velocities.touch(row);
    return (this.locator.changed = true);
  }

  private required(field: 'position' | 'velocity'): NumberColumn {
    const { kind, space } = this.table;
    const { column } = this[field];
    if (column && column.width >= space.dimensions) return column;
    return fail(
      `To be steered, "${kind.name}" needs the field ${field}: vec${space.dimensions}().`,
    );
  }
}

/** A cache of `kinematicsOf`. */
const known = new WeakMap<LiveTable, Kinematics>();

/** The kinematics of `table`. A caller that keeps the `last` result mostly saves looking them up. */
export const kinematicsOf = (table: LiveTable, last: Kinematics | undefined): Kinematics =>
  last?.table === table ? last : lookUp(table);

function lookUp(table: LiveTable): Kinematics {
  if (!known.has(table)) known.set(table, new Kinematics(table));
  return known.get(table) as Kinematics;
}
