import { fail, show } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import { immutable } from '../../base/plain.js';
import type { RandomState } from '../../base/random.js';
import type { Vec2 } from '../../base/vec.js';
import type { AgentData, Filter, Identified, Identity, Questions, Vantage } from '../agent.js';
import { checkId, refuseKind, type Kind } from '../kind.js';
import { Layer } from '../layer/layer.js';
import { Links } from '../links/links.js';
import { Asker, QueryOrigin } from '../query/asker.js';
import { count } from '../query/count.js';
import { isList, type QueryInput, type Sought } from '../query/criteria.js';
import { all } from '../query/neighbours.js';
import type { Located } from '../query/places.js';
import type { Search } from '../query/search.js';
import { LayerGeometry } from '../layer/layer-geometry.js';
import type { Place, Space, Terrain } from '../space/space.js';
import { State } from '../state.js';
import type { Cells } from '../storage/cells.js';
import {
  declaredAlike,
  LinkLog,
  sealedFrom,
  type LinksData,
  type SealedLinks,
} from '../links/link-log.js';
import type { LayerData, WorldEvent } from '../storage/store.js';
import type { PopulationData } from '../storage/table.js';
import { Network } from '../links/network.js';
import { columnsOf, Population } from './population.js';
import { Raster, valuesOf } from '../layer/raster.js';
import { hashedNames, isEngineKind, isEngineState, listed } from './records.js';
import { livePopulations, liveStates, storedStates } from './records.js';
import { SealedScope } from './sealed-scope.js';

interface Common {
  readonly tick: number;
  /** In seconds. */
  readonly time: number;
  /** What happened in this tick. */
  readonly events: readonly WorldEvent[];
  readonly seed: string;
  /** The seed that the model was built with. It differs from `seed` after a fork. */
  readonly firstSeed: string;
  readonly nextId: number;
  readonly streams: Readonly<Record<string, RandomState>>;
}

/** A snapshot as plain data and typed arrays, fit for `structuredClone`. */
export interface SnapshotData extends Common {
  readonly populations: readonly PopulationData[];
  readonly layers: readonly LayerData[];
  readonly state: Readonly<Record<string, unknown>>;
  /** By the set's name. Absent if there are no links. */
  readonly links?: Readonly<Record<string, LinksData>>;
}

/** The parts that one snapshot may share with the next. */
export type Tree = Pick<Snapshot, 'populations' | 'layers' | 'state'>;

/** @internal A snapshot's contents, with the columns themselves, which nothing outside the world may hold. */
export let dataOf: (snapshot: Snapshot) => Omit<SnapshotData, 'links'>;
/** @internal */
export let linksOf: (snapshot: Snapshot) => readonly SealedLinks[];

/** The whole world at the end of one tick. It never changes. */
export class Snapshot extends (Asker as unknown as new () => Questions<'copy'>) implements Common {
  declare readonly tick: number;
  declare readonly time: number;
  /** By the kind's name. */
  declare readonly populations: Readonly<Record<string, Population | undefined>>;
  declare readonly layers: Readonly<Record<string, Raster | undefined>>;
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
  readonly #standing: Space;
  /** With the engines' records, which `populations` and `state` leave out. */
  readonly #tree: Tree;
  readonly #links: readonly SealedLinks[];
  #hash: string | undefined;
  #scope: SealedScope | undefined;

  static {
    dataOf = (snapshot) => snapshot.#data();
    linksOf = (snapshot) => snapshot.#links;
  }

  /** @internal The parts must be frozen. It shares with `last` what is listed of each branch that is the same. */
  constructor(
    space: Space,
    tree: Tree,
    links: readonly SealedLinks[],
    parts: Common,
    last?: Snapshot,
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
    this.#standing = space.asOf(this.state);
    this.events = parts.events;
    this.seed = parts.seed;
    this.firstSeed = parts.firstSeed;
    this.nextId = parts.nextId;
    this.streams = parts.streams;
    if (links.length > 0)
      this.links = Object.freeze(
        Object.fromEntries(links.map((set) => [set.name, this.#network(set)])),
      );
    Object.freeze(this);
  }

  /** The snapshot that `toData` described. */
  static fromData(space: Space, data: SnapshotData): Snapshot {
    const { populations, layers, state, links = {}, ...common } = data;
    const rasters = layers.map(({ name, cellSize, values }) => [
      name,
      new Raster(new LayerGeometry(space, cellSize, values.length), values.slice()),
    ]);
    const states = liveStates(state);
    const groups = livePopulations(populations, states).map((data) => [
      data.kind,
      new Population(copyOf(data)),
    ]);
    const tree = {
      populations: Object.freeze(Object.fromEntries(groups)) as Tree['populations'],
      layers: Object.freeze(Object.fromEntries(rasters)) as Tree['layers'],
      state: immutable(states),
    };
    const sets = Object.entries(links).map(([name, set]) => sealedFrom(name, set));
    return new Snapshot(space, tree, sets, immutable(common));
  }

  /** The model's space, or once any run has changed its terrain, a copy that has the terrain of this tick. */
  get space(): Space {
    return this.#space.terrain?.identity?.changed ? this.#standing : this.#space;
  }

  /** A digest of the world's contents and of its random streams. */
  get hash(): string {
    if (this.#hash) return this.#hash;
    const { tick, state, nextId, streams, populations, layers } = this.#data();
    const stored = populations.map(({ kind, ids, columns, memories }) => [
      kind,
      [ids, columns, hashedNames(memories).map((name, i) => [name, frozen(memories[i].cells)])],
    ]);
    const links = this.#links.map((set) => {
      const { from, to, columns } = set.read();
      return [set.name, from, to, columns];
    });
    return (this.#hash = digest([
      tick,
      storedStates(state),
      nextId,
      streams,
      stored,
      layers,
      ...links,
    ]));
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
  get(handle: State<unknown> | Layer | object): unknown {
    if ((handle as Terrain | undefined)?.identity) return this.#terrainOf(handle as Terrain);
    if (handle instanceof Links) return this.#declared(handle as Links);
    if (!(handle instanceof State || handle instanceof Layer))
      fail(
        `get() takes a state, a layer, links or a terrain, not ${show(handle)}. For agents, use all(kind).`,
      );
    const { name } = handle;
    const { state } = this.#tree;
    if (!(handle instanceof Layer)) return name in state ? state[name] : handle.spec.default;
    if (this.layers[name]) return this.layers[name];
    const geometry = new LayerGeometry(this.#space, handle.cellSize);
    return new Raster(
      geometry,
      new Float64Array(geometry.columns * geometry.rows).fill(handle.initial),
    );
  }

  /** A copy of everything in the snapshot, for storing or for sending to a worker. */
  toData(): SnapshotData {
    const data = this.#data();
    return {
      ...data,
      state: storedStates(data.state),
      populations: data.populations.map(copyOf),
      layers: data.layers.map((layer) => ({ ...layer, values: layer.values.slice() })),
      ...(this.links && {
        links: Object.fromEntries(this.#links.map((set) => [set.name, set.read()])),
      }),
    };
  }

  /** @internal */
  $search(): Search {
    return this.#sealedScope().search();
  }

  /** A map's roads hide its obstacles, which then answer for themselves. */
  #terrainOf(given: Terrain): Terrain | undefined {
    const { terrain } = this.#standing;
    if (terrain?.identity !== given.identity)
      fail("get() was given a terrain that the snapshot's space does not have.");
    return terrain?.constructor === given.constructor ? terrain : given.asOf?.(this.state);
  }

  #sealedScope(): SealedScope {
    return (this.#scope ??= new SealedScope(this.#standing, this.#data(), this.#links));
  }

  /** A loaded set keeps its stored declaration until the model uses it, but is read by today's. */
  #declared(links: Links): Network {
    const stored = this.links?.[links.name];
    if (!stored) return this.#network(new LinkLog(links).seal());
    if (declaredAlike(stored, links)) return stored;
    return this.#network(this.#sealedScope().ties.of(links.walk.links).log.seal());
  }

  #network(links: SealedLinks): Network {
    return new Network(links, () => this.#sealedScope().ties);
  }

  #of(kind: Kind<unknown>): Population | undefined {
    if (!kind?.fields) refuseKind(kind);
    return this.#tree.populations[kind.name];
  }

  #data(): Omit<SnapshotData, 'links'> {
    const { layers, ...common } = this as Tree & Common & { links?: unknown };
    const { populations, state } = this.#tree;
    if (common.links) delete common.links;
    return {
      ...common,
      state,
      populations: (Object.values(populations) as Population[]).map(columnsOf),
      layers: (Object.entries(layers) as [string, Raster][]).map(([name, raster]) => ({
        name,
        cellSize: raster.cellSize,
        values: valuesOf(raster),
      })),
    };
  }
}

/** The cells with anything that is kept in another form, such as an outbox, as plain data. */
const frozen = (cells: Cells): Cells =>
  Array.isArray(cells) ? cells.map((value) => immutable(value)) : cells;

function copyOf({ kind, fields, ids, columns, memories }: PopulationData): PopulationData {
  const copy = <C extends PopulationData['columns'][number]>(cells: C): C =>
    (Array.isArray(cells) ? frozen(cells) : cells.slice()) as C;
  return {
    kind,
    fields: immutable(fields),
    ids: ids.slice(),
    columns: columns.map(copy),
    memories: memories.map(({ name, spec, cells }) => ({
      name,
      spec: immutable(spec),
      cells: copy(cells),
    })),
  };
}
