import { fail, show } from '../../base/errors.js';
import type { RandomState } from '../../base/random.js';
import type { Vec2 } from '../../base/vec.js';
import type { AgentData, Filter, Identified, Identity, Questions, Vantage } from '../agent.js';
import { checkId, refuseKind, type Kind } from '../kind.js';
import type { Layer } from '../layer/layer.js';
import type { Raster } from '../layer/raster.js';
import type { SealedLinkSets } from '../links/link-sets.js';
import type { Links } from '../links/links.js';
import type { Network } from '../links/network.js';
import { Asker, QueryOrigin } from '../query/asker.js';
import { count } from '../query/count.js';
import { isList, type QueryInput, type Sought } from '../query/criteria.js';
import { all } from '../query/neighbours.js';
import type { Located } from '../query/places.js';
import type { Search } from '../query/search.js';
import type { Place, Space, Terrain } from '../space/space.js';
import type { State } from '../state.js';
import type { WorldEvent } from '../storage/store.js';
import type { Ties } from '../storage/ties.js';
import { copyOf, hashOf, type SnapshotData, type SnapshotHeader } from './data.js';
import { columnsOf, type Population } from './population.js';
import { isEngineKind, isEngineState, listed, storedStates } from './records.js';
import { SealedScope } from './sealed-scope.js';

/** The parts that one snapshot may share with the next. */
export type Tree = Pick<WorldSnapshot, 'populations' | 'layers' | 'state'>;

/** What a state, a layer or a set of links reads itself from. */
interface SnapshotView extends Pick<WorldSnapshot, 'space' | 'layers' | 'state' | 'links'> {
  ties(): Ties;
}

/** @internal A snapshot's contents, with the columns themselves, which nothing outside the engine may hold. */
export let dataOf: (snapshot: WorldSnapshot) => Omit<SnapshotData, 'links'>;
/** @internal A snapshot's links, if it has any. */
export let linksOf: (snapshot: WorldSnapshot) => SealedLinkSets | undefined;

/** All of `Snapshot` but its static method. The engine makes these. */
export class WorldSnapshot
  extends (Asker as unknown as new () => Questions<'copy'>)
  implements SnapshotHeader
{
  declare readonly tick: number;
  declare readonly time: number;
  /** By the kind's name. */
  declare readonly populations: Readonly<Record<string, Population | undefined>>;
  /** By the layer's name. */
  declare readonly layers: Readonly<Record<string, Raster | undefined>>;
  /** By the state's name. */
  declare readonly state: Readonly<Record<string, unknown>>;
  /** The sets that have any links, by name. Absent if there are none. */
  declare readonly links?: Readonly<Record<string, Network | undefined>>;
  declare readonly events: readonly WorldEvent[];
  declare readonly seed: string;
  declare readonly firstSeed: string;
  declare readonly nextId: number;
  declare readonly streams: Readonly<Record<string, RandomState>>;
  readonly #space: Space;
  /** That space, with its terrain held as it is in this tick. */
  readonly #spaceNow: Space;
  /** With the engines' records, which `populations` and `state` leave out. */
  readonly #tree: Tree;
  readonly #links: SealedLinkSets | undefined;
  #hash: string | undefined;
  #scope: SealedScope | undefined;

  static {
    dataOf = (snapshot) => snapshot.#data();
    linksOf = (snapshot) => snapshot.#links;
  }

  /** @internal The parts must be frozen. Where a branch is the same as in `last`, its public listing is reused. */
  constructor(
    space: Space,
    tree: Tree,
    links: SealedLinkSets | undefined,
    parts: SnapshotHeader,
    last?: WorldSnapshot,
  ) {
    super();
    this.#space = space;
    this.#tree = tree;
    this.#links = links;
    this.tick = parts.tick;
    this.time = parts.time;
    this.populations =
      last && last.#tree.populations === tree.populations
        ? last.populations
        : listed(tree.populations, isEngineKind);
    this.layers = tree.layers;
    this.state =
      last && last.#tree.state === tree.state ? last.state : listed(tree.state, isEngineState);
    this.#spaceNow = space.asOf(this.state);
    this.events = parts.events;
    this.seed = parts.seed;
    this.firstSeed = parts.firstSeed;
    this.nextId = parts.nextId;
    this.streams = parts.streams;
    if (links) this.links = links.networks(() => this.#sealedScope().ties);
    Object.freeze(this);
  }

  /** The model's space, or once any run has changed its terrain, a copy that has the terrain of this tick. */
  get space(): Space {
    return this.#space.terrain?.identity?.changed ? this.#spaceNow : this.#space;
  }

  /** A digest of the world's contents and of its random streams. */
  get hash(): string {
    return (this.#hash ??= hashOf(this.#data(), this.#links?.sets ?? []));
  }

  /** The agents that match, in order of id. */
  all<K extends Kind<unknown>>(
    kinds: K | readonly K[],
    filter?: Filter<K['values'], 'copy'>,
  ): readonly AgentData<K['values']>[];
  all(kinds: Sought, filter?: QueryInput): readonly object[] {
    if (filter === undefined && !isList(kinds)) return this.#of(kinds)?.agents ?? [];
    return Object.freeze(all(this.$search(), kinds, filter));
  }

  /** The agent with this id, or of which this is a copy, if it lives in this tick. */
  find<F>(kind: Kind<F>, id: Identified | undefined): AgentData<F> | undefined {
    return this.#of(kind)?.find(checkId(id)) as AgentData<F> | undefined;
  }

  /** How many agents match. */
  override count<K extends Kind<unknown>>(
    kinds: K | readonly K[],
    filter?: Filter<K['values'], 'copy'>,
  ): number;
  override count(kinds: Sought, filter?: QueryInput): number {
    if (filter === undefined && !isList(kinds)) return this.#of(kinds)?.size ?? 0;
    return count(this.$search(), kinds, filter);
  }

  /**
   * Asks from a place what an agent there could ask. The answers are frozen copies.
   *
   * @example snapshot.at({ x: 3, y: 4 }).nearest(sheep)
   */
  at<P extends Place>(place: P | { readonly position: P }): Vantage<P, 'sensed'>;
  at(agent: Identity): Vantage<Vec2, 'sensed'>;
  at(place: Located | Identity): unknown {
    return new QueryOrigin(this, place as Located);
  }

  /** The value of a state, the values of a layer, a set of links, or the model's terrain as it stands. */
  get<T>(state: State<T>): T;
  get(layer: Layer): Raster;
  get<F>(links: Links<F>): Network<F>;
  get<T extends Terrain>(terrain: T): T;
  get(handle: object): unknown {
    if ((handle as Terrain | undefined)?.identity) return this.#terrainOf(handle as Terrain);
    const declared = handle as { $readFrom?(view: SnapshotView): unknown } | undefined;
    if (!declared?.$readFrom)
      fail(
        `get() takes a state, a layer, links or a terrain, not ${show(handle)}. For agents, use all(kind).`,
      );
    const { layers, state } = this.#tree;
    const ties = (): Ties => this.#sealedScope().ties;
    return declared.$readFrom({ space: this.#space, layers, state, links: this.links, ties });
  }

  /** A copy of everything in the snapshot, for storing or for sending to a worker. */
  toData(): SnapshotData {
    const data = this.#data();
    return {
      ...data,
      state: storedStates(data.state),
      populations: data.populations.map(copyOf),
      layers: data.layers.map((layer) => ({ ...layer, values: layer.values.slice() })),
      ...(this.#links && {
        links: Object.fromEntries(this.#links.sets.map((set) => [set.name, set.read()])),
      }),
    };
  }

  /** @internal */
  $search(): Search {
    return this.#sealedScope().search();
  }

  /** A map's roads hide its obstacles, which then answer for themselves. */
  #terrainOf(given: Terrain): Terrain | undefined {
    const { terrain } = this.#spaceNow;
    if (terrain?.identity !== given.identity)
      fail("get() was given a terrain that the snapshot's space does not have.");
    return terrain?.constructor === given.constructor ? terrain : given.asOf?.(this.state);
  }

  #sealedScope(): SealedScope {
    return (this.#scope ??= new SealedScope(this.#spaceNow, this.#data(), this.#links));
  }

  #of(kind: Kind<unknown>): Population | undefined {
    if (!kind?.fields) refuseKind(kind);
    return this.#tree.populations[kind.name];
  }

  #data(): Omit<SnapshotData, 'links'> {
    const { layers, ...common } = this as Tree & SnapshotHeader & { links?: unknown };
    const { populations, state } = this.#tree;
    if (common.links) delete common.links;
    return {
      ...common,
      state,
      populations: (Object.values(populations) as Population[]).map(columnsOf),
      layers: (Object.entries(layers) as [string, Raster][]).map(([name, raster]) => ({
        name,
        cellSize: raster.cellSize,
        values: raster.$values(),
      })),
    };
  }
}
