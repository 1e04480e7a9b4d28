import { AgentKind } from '../../streams/kind.js';
import type { Agent, Neighbour, PlaceOf, Vantage } from '../../world/agent.js';
import {
  checkKeys,
  fail,
  inRange,
  positive,
  show,
  suggest,
  trueOrFalse,
} from '../../base/errors.js';
import { TAU } from '../../base/math.js';
import { isRecord } from '../../base/plain.js';
import type { Random } from '../../base/random.js';
import type { Vec2, Vector } from '../../base/vec.js';
import type { World } from '../../world/agent.js';
import { Via, type AnyVia } from '../../world/links/via.js';
import { callable, keyed } from '../../base/options.js';

/** A cell as a source or a target. Its state is in layers: `grass.get(cell)`. */
export interface Cell<P = Vec2> extends Vantage<P> {
  /** In continuous space, its centre. */
  readonly position: P;
  readonly world: World;
  readonly random: Random;
}

/**
 * A family's tests, actions and scores, by name. Each is a function of `(self, other, input)`.
 * Annotate `other` with what you need of it, and the matrix checks that every partner has it.
 */
export type Primitives<Self, Other> = Record<
  string,
  ((self: Self, other: Other, input: unknown) => unknown) | CallableFunction
>;

/** What a source notices. A bare number stands for `{ within }`, and bare links for `{ via }`. */
export interface Perception<Self = never, Other = never> {
  /** The greatest distance, inclusive. By default only the matrix's distances limit it. */
  within?: number;
  /** The links that must lead to another agent, such as `friends`. Cells are noticed all the same. */
  via?: AnyVia;
  /** The whole angle of view in radians, centred on its `heading`, or else its `velocity`. */
  fov?: number;
  /** Whether the terrain must leave a line of sight. */
  visible?: boolean;
  /** A field in which the other must equal it, such as `'team'`. */
  same?: keyof Self & string;
  /** A field in which the other must differ from it. */
  different?: keyof Self & string;
  where?: ((self: Self, other: Other) => boolean) | CallableFunction;
}

export interface CellOptions<P = Vec2> extends Omit<
  Perception<Cell<P>, Placed<P>>,
  'via' | 'fov' | 'same' | 'different'
> {
  /** In continuous space, the side of a cell. The default is 1. */
  cellSize?: number;
}

/** Agents of one kind, or the cells, with their primitives and their perception. */
export class Family<Self = unknown, P = unknown, Seen = unknown> {
  /** Carry the types of a member, as itself and as a target. They have no values. */
  declare readonly self: Self;
  declare readonly seen: Seen;

  constructor(
    /** Absent for cells. */
    readonly kind: AgentKind<object> | undefined,
    readonly primitives: P,
    readonly perception: Perception,
    readonly cellSize: number,
  ) {
    const what = kind ? `The family of "${kind.name}"` : 'A family of cells';
    for (const [name, primitive] of Object.entries(primitives as object))
      if (typeof primitive !== 'function')
        fail(`${what} has ${show(primitive)} as its primitive "${name}". Give it a function.`);
    const { within = Infinity, via, fov, same, different, visible = false, where } = perception;
    trueOrFalse(visible, `${what}: visible`);
    if (where !== undefined) callable(where, `${what}: where`);
    if (via !== undefined && !(via instanceof Via))
      fail(`${what}: via takes links, not ${show(via)}.`);
    const fields = Object.keys(kind?.fields ?? {});
    for (const field of [same, different])
      if (field !== undefined && !fields.includes(field))
        fail(`${what} has no field ${show(field)} to compare. ${suggest(String(field), fields)}`);
    inRange(within, 'The radius of perception', 0);
    if (fov === undefined) return;
    inRange(fov, 'A field of view, in radians,', 0, TAU);
    if (!kind?.fields.heading && !kind?.fields.velocity)
      fail(`${what} has a field of view, so give the kind a heading or a velocity.`);
  }
}

export type Families = Readonly<Record<string, Family>>;

/**
 * Lets the agents of a kind take part in interactions. Every such family has the primitive `die`.
 *
 * @example family(sheep, { hungry: (self) => self.energy < 5 }, { within: 3 })
 */
export function family<F, P extends Primitives<Agent<F>, Partner<F>> = Record<never, never>>(
  kind: AgentKind<F>,
  primitives?: P & Primitives<Agent<F>, Partner<F>>,
  perception?: number | AnyVia | Perception<Agent<F>, Partner<F>>,
): Family<Agent<F>, P & { die: (self: Agent<F>) => void }, Neighbour<F>>;
export function family(
  kind: AgentKind<object>,
  primitives: object = {},
  perception: number | AnyVia | Perception = {},
): Family {
  if (!(kind instanceof AgentKind))
    fail(`family() takes a kind, made with kind(), not ${show(kind)}.`);
  keyed(primitives, `The primitives of "${kind.name}"`);
  const senses =
    perception instanceof Via ? { via: perception } : sensesOf(perception as Perception);
  checkKeys(
    senses,
    ['within', 'via', 'fov', 'visible', 'same', 'different', 'where'],
    'A perception',
  );
  return new Family(kind, { die: (self: Agent) => self.die(), ...primitives }, senses, 1);
}

/**
 * Lets the cells of a grid, or squares of a continuous space, take part in interactions.
 *
 * @example cells({ ripe: (cell) => grass.get(cell) >= 1, grow: (cell) => grass.add(cell, 0.1) })
 */
export const cells: CellFamily<Vec2> = (primitives = {} as never, given = {}) => {
  keyed(primitives, 'The primitives of cells');
  const options = sensesOf(given);
  checkKeys(options, ['within', 'visible', 'where', 'cellSize'], 'A family of cells');
  const { cellSize = 1, ...perception } = options;
  return new Family(undefined, primitives, perception, positive(cellSize, 'The cell size'));
};

const sensesOf = <O extends object>(given: number | O): O =>
  isRecord(given) ? given : ({ within: given } as O);

/** Like {@link cells}, for the nodes of a graph. */
export const nodes = cells as unknown as CellFamily<number>;

type CellFamily<At> = <P extends Primitives<Cell<At>, Placed<At>> = Record<never, never>>(
  primitives?: P & Primitives<Cell<At>, Placed<At>>,
  options?: number | CellOptions<At>,
) => Family<Cell<At>, P, Cell<At>>;

/** A partner that has a position. */
export interface Placed<P> {
  readonly position: P;
}

/** All that is known of `other` unless it is annotated. */
type Partner<F> = F extends { position: unknown } ? Placed<PlaceOf<F>> : object;

/** An agent or a cell, as the engine sees it. A cell has a number in place of an id. */
export type Party = Agent<{ position: Vec2; heading?: number | Vector; velocity?: Vector }> & {
  readonly cell: number;
};

export type Primitive = (self: Party, other: unknown, input: unknown) => unknown;
