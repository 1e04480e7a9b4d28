import { AgentKind } from '../../streams/kind.js';
import type { Agent, Neighbour, PlaceOf, Vantage } from '../../world/agent.js';
import { fail, inRange, positive, show, suggest, trueOrFalse } from '../../base/errors.js';
import { TAU } from '../../base/math.js';
import { isRecord } from '../../base/plain.js';
import type { Random } from '../../base/random.js';
import type { Vec2, Vector } from '../../base/vec.js';
import type { World } from '../../world/agent.js';
import { Via } from '../../world/links/via.js';
import type { AnyVia } from '../../world/query/traversal.js';
import { callable, checkArity, checkOptions, keyed } from '../../base/options.js';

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
  /** A test of the source and the other, which must hold. */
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
    const { fov, same, different } = perception;
    const fields = Object.keys(kind?.fields ?? {});
    for (const field of [same, different])
      if (field !== undefined && !fields.includes(field))
        fail(`${what} has no field ${show(field)} to compare. ${suggest(String(field), fields)}`);
    if (fov !== undefined && !kind?.fields.heading && !kind?.fields.velocity)
      fail(`${what} has a field of view, so give the kind a heading or a velocity.`);
  }
}

/** What `family` takes. */
export interface FamilyOptions<F, P> {
  /** The kind of its members. It gives `self` its type in every callback. */
  kind: AgentKind<F>;
  /** Its tests, actions and scores, by name. */
  primitives?: P & Primitives<Agent<F>, Partner<F>>;
  /** What a member notices. By default only the matrix's distances limit it. */
  perception?: number | AnyVia | Perception<Agent<F>, Partner<F>>;
}

type AgentFamily<F, P> = Family<Agent<F>, P & { die: (self: Agent<F>) => void }, Neighbour<F>>;

/** The families of a matrix, by the names that its table uses. */
export type Families = Readonly<Record<string, Family>>;

/**
 * Lets the agents of a kind take part in interactions. Every such family has the primitive `die`.
 *
 * @example family({ kind: sheep, primitives: { hungry: (self) => self.energy < 5 }, perception: 3 })
 */
export function family<F, P extends Primitives<Agent<F>, Partner<F>> = Record<never, never>>(
  options: FamilyOptions<F, P>,
): NoInfer<AgentFamily<F, P>>;
/** The same, with each option as an argument of its own. */
export function family<F, P extends Primitives<Agent<F>, Partner<F>> = Record<never, never>>(
  kind: AgentKind<F>,
  primitives?: FamilyOptions<F, P>['primitives'],
  perception?: FamilyOptions<F, P>['perception'],
): NoInfer<AgentFamily<F, P>>;
export function family(...given: unknown[]): Family {
  const [first, second, third] = given;
  if (isRecord(first)) checkArity(given, 1, 'family()', 'Put it beside the kind.');
  const options = isRecord(first) ? first : { kind: first, primitives: second, perception: third };
  const {
    kind,
    primitives = {},
    perception = {},
  } = checkOptions(options as unknown as FamilyOptions<object, object>, 'family()', {
    kind: undefined,
    primitives: undefined,
    perception: undefined,
  });
  if (!(kind instanceof AgentKind))
    fail(`family() takes a kind, made with kind(), not ${show(kind)}.`);
  keyed(primitives, `The primitives of "${kind.name}"`);
  const senses =
    perception instanceof Via ? { via: perception } : asOptions(perception as Perception);
  checkOptions(senses, `the perception of "${kind.name}"`, {
    ...PERCEPTION_OF_CELLS,
    via: (links: unknown, what) =>
      links instanceof Via || fail(`${what} takes links, not ${show(links)}.`),
    fov: (angle, what) => inRange(angle, `${what}, in radians,`, 0, TAU),
    same: undefined,
    different: undefined,
  });
  return new Family(kind, { die: (self: Agent) => self.die(), ...primitives }, senses, 1);
}

const PERCEPTION_OF_CELLS = {
  within: (radius: number, what: string): number => inRange(radius, what, 0),
  visible: trueOrFalse,
  where: callable,
};

/**
 * Lets the cells of a grid, or squares of a continuous space, take part in interactions.
 *
 * @example cells({ ripe: (cell) => grass.get(cell) >= 1, grow: (cell) => grass.add(cell, 0.1) })
 */
export const cells: CellFamily<Vec2> = (primitives = {} as never, given = {}) => {
  keyed(primitives, 'The primitives of cells');
  const { cellSize = 1, ...perception } = checkOptions(asOptions(given), 'cells()', {
    ...PERCEPTION_OF_CELLS,
    cellSize: positive,
  });
  return new Family(undefined, primitives, perception, cellSize);
};

/** A bare number stands for `{ within }`. */
const asOptions = <O extends object>(given: number | O): O =>
  isRecord(given) ? given : ({ within: given } as O);

/** Like {@link cells}, for the nodes of a graph. */
export const nodes = cells as unknown as CellFamily<number>;

type CellFamily<At> = <P extends Primitives<Cell<At>, Placed<At>> = Record<never, never>>(
  primitives?: P & Primitives<Cell<At>, Placed<At>>,
  options?: number | CellOptions<At>,
) => NoInfer<Family<Cell<At>, P, Cell<At>>>;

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
