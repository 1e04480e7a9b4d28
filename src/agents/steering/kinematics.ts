import { fail } from '../../base/errors.js';
import { VectorField, type LiveTable, type NumberColumn } from '../../world/internal.js';
import { Triple } from './triple.js';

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

/** The kinematics of a kind that can be steered, with its two vectors read and written together. */
export class SteeredFields extends Kinematics {
  private readonly positions = this.required('position');
  private readonly velocities = this.required('velocity');
  private readonly locator = this.table.located();
  /** The corners of the box within which a move is neither wrapped nor held. */
  private readonly low = new Triple();
  private readonly high = new Triple();

  constructor(table: LiveTable) {
    super(table);
    const { width, height, depth } = table.space;
    this.high.set(width, height, depth);
    if (width === Infinity) this.low.copy(this.high, -1);
  }

  read(row: number, position: Triple, velocity: Triple): void {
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
  advance(row: number, velocity: Triple, displacement: Triple): void {
    const { positions, velocities, low, high } = this;
    const p = positions.data;
    const v = velocities.data;
    const at = Math.imul(row, positions.width);
    const to = Math.imul(row, velocities.width);
    const x = p[at] + displacement.x;
    const y = p[at + 1] + displacement.y;
    const z = (positions.width > 2 ? p[at + 2] : 0) + displacement.z;
    const inside =
      x > low.x && x < high.x && y > low.y && y < high.y && (z === 0 || (z > low.z && z < high.z));
    const finite = Number.isFinite(velocity.x + velocity.y + velocity.z);
    if (!inside || !finite || this.table.sequential) {
      this.velocity.write(row, velocity);
      return this.locator.moveBy(row, displacement, 1);
    }
    // In a simultaneous stage no index follows a move, and nobody shares a vector that is written.
    p[at] = x;
    p[at + 1] = y;
    if (positions.width > 2) p[at + 2] = z;
    v[to] = velocity.x;
    v[to + 1] = velocity.y;
    if (velocities.width > 2) v[to + 2] = velocity.z;
    positions.touch(row);
    velocities.touch(row);
    this.locator.changed = true;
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

const known = new WeakMap<LiveTable, Kinematics>();

/** The kinematics of `table`. A caller that keeps the `last` result mostly saves looking them up. */
export const kinematicsOf = (table: LiveTable, last: Kinematics | undefined): Kinematics =>
  last?.table === table ? last : lookUp(table);

function lookUp(table: LiveTable): Kinematics {
  if (!known.has(table)) known.set(table, new Kinematics(table));
  return known.get(table) as Kinematics;
}
