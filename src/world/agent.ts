/**
 * What a callback can do with an agent and with the world. `turn/handle.ts`, `world.ts` and `query/asker.ts`
 * implement these types. They share a file because each names the others: a query gives agents, which can query.
 */
import type { Random } from '../base/random.js';
import type { Vec2, Vector } from '../base/vec.js';
import type {
  AgentData,
  AnyKind,
  Copyable,
  FieldsOfType,
  Given,
  Identified,
} from './agent-data.js';
import type { Identity, Mutable, NeighbourData, PlaceOf, Relation, Total } from './agent-data.js';
import type { OnlyFields, SomeFields } from './given-fields.js';
import type { Kind } from './kind.js';
import type { PlacedOptions, QueryOptions } from './query-options.js';
import type { BestPlaceOptions } from './query/best-place-options.js';
import type { Located } from './query/places.js';
import type { AnyVia } from './query/traversal.js';
import type { Place, Space } from './space/space.js';

export type * from './agent-data.js';

/** A live agent: its fields, to read and write, and its verbs. It is one object for all its life. */
export type Agent<F = object> = F & Verbs<F> & Copyable<AgentData<F>>;

/** A live agent that a query from a place has found. */
export type Neighbour<F = object> = F & Verbs<F> & Relation<F> & Copyable<NeighbourData<F>>;

/** The forms in which a query gives an agent: live or from a snapshot, with or without a place. */
interface Forms<F> {
  agent: Agent<F>;
  neighbour: Neighbour<F>;
  copy: AgentData<F>;
  sensed: NeighbourData<F>;
}

type Form = keyof Forms<object>;

/** Which agents a query with no place finds. Bare values stand for `{ where }`. */
export type Filter<F, As extends Form = 'agent'> = QueryOptions<F, Forms<F>[As]> | Given<F>;

/** Which agents a query finds. A bare number stands for `{ within }`, and bare links for `{ via }`. The asker is never found. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- An interface keeps its name in errors.
export interface Query<F, As extends Form = 'neighbour'> extends PlacedOptions<F, Forms<F>[As]> {}

type Placed = 'neighbour' | 'sensed';

/** A query of the kinds `K`, in any of the ways to write one. */
export type Ask<K extends AnyKind, As extends Form = 'neighbour'> = As extends Placed
  ? number | AnyVia | Query<NoInfer<K>['values'], As> | Given<NoInfer<K>['values']>
  : Filter<NoInfer<K>['values'], As>;
/** The fields of an agent that can be added up. */
export type Summable<F, As extends Form = 'agent'> =
  FieldsOfType<F, number | boolean | Vector> | (As extends Placed ? 'offset' | 'distance' : never);
/** The fields by which agents can be ranked. */
export type Rankable<F, As extends Form = 'agent'> =
  FieldsOfType<F, number | boolean> | (As extends Placed ? 'distance' : never);
/** The questions that an agent, the world and a snapshot all answer, with or without a place. */
export interface Questions<As extends Form> {
  /** How many agents match. */
  count<K extends AnyKind>(kinds: K | readonly K[], query?: Ask<K, As>): number;
  /** The sum of a field over the agents that match. A boolean counts as 0 or 1. */
  sum<K extends AnyKind, Field extends Summable<K['values'], As>>(
    kinds: K | readonly K[],
    field: Field,
    query?: Ask<K, As>,
  ): Total<K['values'], Field>;
  /** The mean of a field, or zero if nobody matches. */
  mean<K extends AnyKind, Field extends Summable<K['values'], As>>(
    kinds: K | readonly K[],
    field: Field,
    query?: Ask<K, As>,
  ): Total<K['values'], Field>;
  /** The agent with the least value of a field. */
  leastBy<K extends AnyKind>(
    kinds: K | readonly K[],
    field: Rankable<K['values'], As>,
    query?: Ask<K, As>,
  ): Forms<K['values']>[As] | undefined;
  /** The agent with the greatest value of a field. */
  greatestBy<K extends AnyKind>(
    kinds: K | readonly K[],
    field: Rankable<K['values'], As>,
    query?: Ask<K, As>,
  ): Forms<K['values']>[As] | undefined;
  /** A random one of the agents that match. */
  randomOne<K extends AnyKind>(
    kinds: K | readonly K[],
    query?: Ask<K, As>,
  ): Forms<K['values']>[As] | undefined;
  /** `size` different agents that match, in random order, or all of them if there are fewer. */
  randomSample<K extends AnyKind>(
    kinds: K | readonly K[],
    size: number,
    query?: Ask<K, As>,
  ): Forms<K['values']>[As][];
}

/** The questions that can be asked from a place. Each is exact, indexed, and aware of wrapping. */
export interface Vantage<P = Vec2, As extends Placed = 'neighbour'> extends Questions<As> {
  /** The agents that match, in an order that is repeatable but otherwise unspecified. */
  near<K extends AnyKind>(kinds: K | readonly K[], query?: Ask<K, As>): Forms<K['values']>[As][];
  /** The nearest agent that matches. */
  nearest<K extends AnyKind>(
    kinds: K | readonly K[],
    query?: Ask<K, As>,
  ): Forms<K['values']>[As] | undefined;
  /**
   * Folds the agents that match into one value, which starts as `initial`. `next` returns
   * the new total, or changes the one that it is given.
   *
   * @example self.foldNear(bird, 5, 0, (push, mate) => push + 1 / mate.distance)
   */
  foldNear<K extends AnyKind, T>(
    kinds: K | readonly K[],
    query: Ask<K, As> | undefined,
    initial: T,
    next: (total: T, other: Forms<K['values']>[As]) => T | void,
  ): T;
  /** The shortest vector to a place or an agent. */
  offsetTo(to: Located): P extends Vector ? P : never;
  /** The distance to a place or an agent, in the space's own measure. */
  distanceTo(to: Located): number;
  /** Whether the terrain leaves a line of sight. */
  sees(to: Located): boolean;
  /** Each cell or node on the way, or each corner, ending with the goal; `undefined` if there is no way. */
  routeTo(to: Located): readonly P[] | undefined;
  /** The other cells or nodes within `radius` steps (default 1). */
  placesNear(radius?: number): P[];
  /** A random other cell or node within `radius` (default 1), or a random point within it. */
  randomPlaceNear(radius?: number): P;
  /** A random other cell or node within `radius` (default 1) that has no agent and no obstacle, if there is one. */
  randomEmptyPlaceNear(radius?: number): P | undefined;
  /**
   * The other cell or node within `radius` that has the greatest score and no obstacle. Of equals
   * it is the nearest in a straight line, and of those a random one. The score is a function of the
   * place, or with `layers` of their values there.
   *
   * @example self.bestPlaceNear(3, (food, risk) => food - risk, { layers: [grass, scent] })
   */
  bestPlaceNear<const O extends BestPlaceOptions = Record<never, never>>(
    radius: number,
    score: O extends { layers: object } ? (...values: number[]) => number : (place: P) => number,
    options?: O,
  ): P | undefined;
}

/** What a live agent has besides its fields. */
export interface Verbs<F> extends Identity, Vantage<PlaceOf<F>> {
  /** Whether it lives. In a simultaneous stage, others see a death when the stage ends. */
  readonly alive: boolean;
  /** The world that it is in. */
  readonly world: World;
  /** The random stream of the kind whose turn it is. */
  readonly random: Random;
  /**
   * Goes to a place, wrapping or stopping at the edge, as assigning `position` does. `arrived` is
   * called only if the agent gets there, which on an exclusive cell it may not: at once in a
   * sequential stage, and otherwise at the stage's end, when it may change any agent.
   *
   * @example self.moveTo(best, (ant) => { ant.load += sugar.get(ant); sugar.set(ant, 0); })
   */
  moveTo<Self>(this: Self, to: Located, arrived?: (self: Self) => void): void;
  /** Moves by `step × times`. */
  moveBy(step: Vector, times?: number): void;
  /**
   * Goes up to `distance` (default 1) along the route to a place, around obstacles and with no
   * overshoot. Returns whether it is there. With no route, it stays. Among cells or nodes,
   * parts of a step add up from call to call.
   */
  moveToward(to: Located, distance?: number): boolean;
  /** Leaves the world. The rest of its chain does not run. */
  die(): void;
  /**
   * Competes for an agent, or for anything that `prize` names. In a simultaneous stage the claims
   * are settled at its end: one claimant of each prize, drawn fairly, has `win` called with both
   * live agents, and may change any agent. In a sequential stage `win` is called at once, and
   * a name goes to its first claimant.
   *
   * @example self.claim(prey, (wolf, sheep) => { sheep.die(); wolf.energy += 5; })
   */
  claim<G, Self>(this: Self, prize: Identity & G, win: (self: Self, prize: Live<G>) => void): void;
  claim<Self>(this: Self, prize: string, win: (self: Self) => void): void;
}

type Live<G> = G extends { die(): void } ? G : Agent<Mutable<Omit<G, keyof Relation<G>>>>;
/** What `populate` can make agents from, such as a `table()`. */
export interface AgentSource {
  addTo(
    world: World,
    kind: AnyKind,
    values?: object | ((row: never, index: number) => object),
  ): void;
}

/** A part of the world that places can be drawn from, such as a region or roads. */
export interface Area {
  randomPlace(random: Random): Place;
}

/** The world as it is being changed: in `setup`, in a stage, in a command, or as `self.world`. */
export interface World extends Questions<'agent'> {
  /** The tick being made. It is 0 during set-up. */
  readonly tick: number;
  /** Simulated seconds since the start. In a chronological stage it is the exact time of the event. */
  readonly time: number;
  /** Seconds in a tick. An event of a chronological stage lasts no time, so it cannot read this. */
  readonly step: number;
  /** The model's space. */
  readonly space: Space;
  /** The random stream of the kind whose turn it is, or else the world's own. */
  readonly random: Random;
  /** A random stream of its own name, whose draws shift no other. */
  stream(name: string): Random;
  /**
   * Adds an agent, and returns its id. Fields that are left out take their defaults, and a missing
   * position is random. An agent born during a stage first acts in the next tick.
   */
  spawn<F, V extends SomeFields<F> = SomeFields<F>>(
    kind: Kind<F>,
    values?: OnlyFields<V, F, keyof Neighbour>,
  ): number;
  /**
   * Adds so many agents, or one for each row of a table. `values` gives what the defaults or the row do not.
   * It may be a function of each agent's number, from 0, or with a table, of its row and then its number.
   *
   * @example world.populate(sheep, 50, (i) => ({ energy: i }))
   */
  populate<
    F,
    From extends number | AgentSource,
    V extends SomeFields<F> = SomeFields<F>,
    const Made extends SomeFields<F> = SomeFields<F>,
  >(
    kind: Kind<F>,
    from: From,
    values?:
      | OnlyFields<V, F, keyof Neighbour>
      | ((
          ...of: From extends number ? [index: number] : [row: Readonly<F>, index: number]
        ) => OnlyFields<Made, F, keyof Neighbour>),
  ): void;
  /** The living agents that match, in order of id. */
  all<K extends AnyKind>(kinds: K | readonly K[], filter?: Ask<K, 'agent'>): Agent<K['values']>[];
  /** The living agent with this id, or of which this is a copy. Without a kind, it may be of any. */
  find<F>(kind: Kind<F>, id: Identified | undefined): Agent<F> | undefined;
  find(id: number): Agent | undefined;
  /** Whether an agent was born during this tick, and so has no turn until the next. */
  isNewborn(agent: { readonly id: number }): boolean;
  /**
   * Asks from a place what an agent there could ask.
   *
   * @example world.at({ x: 3, y: 4 }).count(sheep, 2)
   */
  at<P extends Place>(place: P | { readonly position: P }): Vantage<P>;
  at(agent: Identity): Vantage;
  /** A random place outside any obstacle, in the whole world or in a part such as a region. */
  randomPlace<P extends Place = Vec2>(within?: Area): P;
  /** A random cell or node with no agent, or `undefined` if there is none. */
  randomEmptyPlace<P extends Place = Vec2>(): P | undefined;
  /** Whether a cell or node has no agent. Where only some kinds are `exclusive`, only they count. */
  isEmpty(place: Located): boolean;
  /** Reports an event. It reaches `run.event$`, and this tick's `snapshot.events`. */
  emit(type: string, data?: unknown): void;
}
