import type { Agent } from '../../world/agent.js';
import { fail, show } from '../../base/errors.js';
import {
  isLive,
  questionOf,
  rowOf,
  rowsFor,
  tableOf,
  type LiveTable,
  type Question,
} from '../../world/internal.js';
import { Kind } from '../../world/kind.js';
import { checkPoint } from '../../world/space/points.js';
import type { Vector } from '../../base/vec.js';
import { kinematicsOf, type Kinematics } from './kinematics.js';
import { currentContext, type SteeringContext } from './context.js';
import { FoundTarget } from './found-target.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { Target, Thing } from './types.js';

/** Finds a target for this turn. The result lasts until its next call, and only its offset may be changed. */
export type TargetFinder = (me: SteeringContext) => FoundTarget | undefined;

type Found = Vector | Thing | null | undefined;

const FINDER = Symbol('finder');

/**
 * Makes the function with which a `steeringBehaviour` finds a target in each turn. For a `nearest`
 * sensor it reads the columns, and makes no object. `what` names the caller in errors.
 *
 * @example const prey = findTarget(nearest(sheep));
 */
export function findTarget<F, In>(target: Target<F, In>, what?: string): TargetFinder;
export function findTarget(target: unknown, what = 'findTarget()'): TargetFinder {
  const reader = new TargetReader(what);
  if (typeof target === 'function')
    return (
      (target as { [FINDER]?: TargetFinder })[FINDER] ??
      calling(target as (self: unknown, input: unknown) => Found, reader)
    );
  const given = target as Thing | undefined;
  if (!(given?.position ?? (target as Vector | undefined)?.x !== undefined)) refuse(what, target);
  const place = new MutableVec3().read(
    checkPoint(given?.position ?? (target as Vector), `The target of ${what}`),
  );
  if (given?.position) return (me) => reader.thing(me, given);
  return (me) => reader.point(me, place);
}

/** A finder as a target that any behaviour, built-in or not, can be given. */
export function targetOf<F, In>(
  finder: TargetFinder,
  what: string,
): (self: Agent<F>, input: In) => Thing | undefined {
  const target = (): Thing | undefined => {
    const me = currentContext(what);
    const found = finder(me);
    if (!found) return undefined;
    const position = new MutableVec3().copy(me.position).add(found.offset).plain(me.is3D);
    return { position, velocity: found.velocity.plain(me.is3D) };
  };
  return Object.assign(target, { [FINDER]: finder });
}

/** The finder that asks a function. A `nearest` sensor is asked for a row, and no neighbour is made. */
function calling(
  find: (self: unknown, input: unknown) => Found,
  reader: TargetReader,
): TargetFinder {
  const question = questionOf(find);
  if (question?.verb === 'nearest') return nearestOf(question, reader);
  return (me) => {
    const found = find(me.self, me.input);
    return found === undefined || found === null ? undefined : reader.thing(me, found);
  };
}

function nearestOf(question: Question, reader: TargetReader): TargetFinder {
  const { kinds, criteria } = question;
  const anyOf = kinds instanceof Kind && criteria.global && !criteria.compares ? kinds : undefined;
  return (me) => {
    // The only one of its kind, such as a player or a ball, is the nearest with no search.
    if (reader.holds(me, question)) return reader.again(me);
    const table = anyOf && me.table.turn.table(anyOf);
    if (table?.visible === 1 && table.living === 1 && table.locator && table !== me.table)
      return reader.read(me, table, 0, question);
    const search = rowsFor(me.table, me.row, question);
    const { size, rows } = search.results;
    return size > 0 ? reader.read(me, search.tableAt(0) as LiveTable, rows[0]) : undefined;
  };
}

/** Reads a point, a live agent or a plain thing into a `FoundTarget`, and caches one that cannot move in this stage. */
class TargetReader {
  private fields: Kinematics | undefined = undefined;
  private target = new FoundTarget();
  /** The context that the result is for. Another gets a new one, since a callback may step another run. */
  private owner: SteeringContext | undefined = undefined;
  /** What the result was read from, if that cannot move, and the stage for which this is so. */
  private source: object | undefined = undefined;
  private stage = 0;

  constructor(private readonly what: string) {}

  /** Whether an earlier turn's reading of `source` is still true, but for its offset. */
  holds(me: SteeringContext, source: object): boolean {
    return this.source === source && this.owner === me && this.stage === me.table.stage;
  }

  again(me: SteeringContext): FoundTarget {
    const { target } = this;
    me.relate(target.place, target.offset);
    return target;
  }

  point(me: SteeringContext, place: MutableVec3): FoundTarget {
    if (!this.holds(me, place)) this.begin(me, place).place.copy(place);
    return this.again(me);
  }

  thing(me: SteeringContext, found: Vector | Thing): FoundTarget {
    if (this.holds(me, found)) return this.again(me);
    if (isLive(found)) return this.read(me, tableOf(found), rowOf(found), found);
    readPlain(this.begin(me, undefined), found, this.what);
    return this.again(me);
  }

  read(me: SteeringContext, table: LiveTable, row: number, source?: object): FoundTarget {
    // In a simultaneous stage all see a target where it began. One of the pursuers' own kind is not
    // cached, since it sees itself as it now is.
    const still = !table.sequential && table !== me.table && table.turn === me.table.turn;
    const target = this.begin(me, still ? source : undefined);
    target.thing = table.handle(row) as unknown as Thing;
    const { position, velocity } = (this.fields = kinematicsOf(table, this.fields));
    if (!position.column) refuse(this.what, target.thing);
    position.read(row, target.place);
    velocity.read(row, target.velocity);
    return this.again(me);
  }

  private begin(me: SteeringContext, source: object | undefined): FoundTarget {
    if (this.owner !== me) {
      this.owner = me;
      this.target = new FoundTarget();
    }
    this.source = source;
    this.stage = me.table.stage;
    return this.target;
  }
}

function readPlain(target: FoundTarget, found: Vector | Thing, what: string): void {
  const { position, velocity } = found as Partial<Thing>;
  const { x, y, z = 0 } = position ?? (found as Vector);
  if (!Number.isFinite(x + y + z)) refuse(what, found);
  target.place.set(x, y, z);
  target.thing = position && (found as Thing);
  if (velocity) target.velocity.read(velocity);
  else target.velocity.set(0, 0, 0);
}

function refuse(what: string, target: unknown): never {
  return fail(
    `The target of ${what} must be a finite point, something with a position, or a function ` +
      `that finds one, such as nearest(kind). It is ${show(target)}.`,
  );
}
