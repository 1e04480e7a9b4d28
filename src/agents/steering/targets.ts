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
import { current, Sighting, type Mover } from './mover.js';
import { Triple } from './triple.js';
import type { Thing } from './types.js';

/** Finds a target for this turn. The sighting lasts until its next call, and only its offset may be changed. */
export type Finder = (me: Mover) => Sighting | undefined;

type Found = Vector | Thing | null | undefined;

const finders = new WeakMap<object, Finder>();

/** The finder of any target. `what` names the caller in errors. */
export function finderOf(target: unknown, what: string): Finder {
  const sighter = new Sighter(what);
  if (typeof target === 'function')
    return (
      finders.get(target) ?? calling(target as (self: unknown, input: unknown) => Found, sighter)
    );
  const given = target as Thing | undefined;
  if (!(given?.position ?? (target as Vector | undefined)?.x !== undefined)) refuse(what, target);
  const place = new Triple().read(
    checkPoint(given?.position ?? (target as Vector), `The target of ${what}`),
  );
  if (given?.position) return (me) => sighter.thing(me, given);
  return (me) => sighter.point(me, place);
}

/** A finder as a target that any behaviour, built-in or not, can be given. */
export function targetOf<F, In>(
  finder: Finder,
  what: string,
): (self: Agent<F>, input: In) => Thing | undefined {
  const target = (): Thing | undefined => {
    const me = current(what);
    const found = finder(me);
    if (!found) return undefined;
    const position = new Triple().copy(me.position).add(found.offset).plain(me.solid);
    return { position, velocity: found.velocity.plain(me.solid) };
  };
  finders.set(target, finder);
  return target;
}

/** The finder that asks a function. A `nearest` sensor is asked for a row, and no neighbour is made. */
function calling(find: (self: unknown, input: unknown) => Found, sighter: Sighter): Finder {
  const question = questionOf(find);
  if (question?.verb === 'nearest') return nearestOf(question, sighter);
  return (me) => {
    const found = find(me.self, me.input);
    return found === undefined || found === null ? undefined : sighter.thing(me, found);
  };
}

function nearestOf(question: Question, sighter: Sighter): Finder {
  const { kinds, criteria } = question;
  const anyOf = kinds instanceof Kind && criteria.global && !criteria.compares ? kinds : undefined;
  return (me) => {
    // The only one of its kind, such as a player or a ball, is the nearest with no search.
    if (sighter.holds(me, question)) return sighter.again(me);
    const table = anyOf && me.table.turn.table(anyOf);
    if (table?.visible === 1 && table.living === 1 && table.locator && table !== me.table)
      return sighter.read(me, table, 0, question);
    const search = rowsFor(me.table, me.row, question);
    const { size, rows } = search.results;
    return size > 0 ? sighter.read(me, search.tableAt(0) as LiveTable, rows[0]) : undefined;
  };
}

/** Takes a sighting of whatever a target turns out to be. */
class Sighter {
  private fields: Kinematics | undefined = undefined;
  private target = new Sighting();
  /** Whose the sighting is. Another mover gets a new one, since a callback may step another run. */
  private owner: Mover | undefined = undefined;
  /** What the sighting was read from, if that stands still, and the stage for which it does. */
  private source: object | undefined = undefined;
  private stage = 0;

  constructor(private readonly what: string) {}

  /** Whether an earlier turn's sighting of `source` is still true, but for its offset. */
  holds(me: Mover, source: object): boolean {
    return this.source === source && this.owner === me && this.stage === me.table.stage;
  }

  again(me: Mover): Sighting {
    const { target } = this;
    me.relate(target.place, target.offset);
    return target;
  }

  point(me: Mover, place: Triple): Sighting {
    if (!this.holds(me, place)) this.begin(me, place).place.copy(place);
    return this.again(me);
  }

  thing(me: Mover, found: Vector | Thing): Sighting {
    if (this.holds(me, found)) return this.again(me);
    if (isLive(found)) return this.read(me, tableOf(found), rowOf(found), found);
    readPlain(this.begin(me, undefined), found, this.what);
    return this.again(me);
  }

  read(me: Mover, table: LiveTable, row: number, source?: object): Sighting {
    // Throughout a simultaneous stage others see an agent alike. One of their own kind may be the next actor.
    const still = !table.sequential && table !== me.table && table.turn === me.table.turn;
    const target = this.begin(me, still ? source : undefined);
    target.thing = table.handle(row) as unknown as Thing;
    const { position, velocity } = (this.fields = kinematicsOf(table, this.fields));
    if (!position.column) refuse(this.what, target.thing);
    position.read(row, target.place);
    velocity.read(row, target.velocity);
    return this.again(me);
  }

  private begin(me: Mover, source: object | undefined): Sighting {
    if (this.owner !== me) {
      this.owner = me;
      this.target = new Sighting();
    }
    this.source = source;
    this.stage = me.table.stage;
    return this.target;
  }
}

function readPlain(target: Sighting, found: Vector | Thing, what: string): void {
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
