/** A snapshot as plain data: its types, its copy and its hash. */
import { digest } from '../../base/hash.js';
import { immutable } from '../../base/plain.js';
import type { RandomState } from '../../base/random.js';
import type { LinksData, SealedLinks } from '../links/link-log.js';
import type { Cells } from '../storage/cells.js';
import type { LayerData, WorldEvent } from '../storage/store.js';
import type { PopulationData } from '../storage/table.js';
import { hashedNames, storedStates } from './records.js';

/** All of a snapshot besides its agents, layers, states and links. */
export interface SnapshotHeader {
  /** How many ticks have been made. It is 0 after set-up. */
  readonly tick: number;
  /** In seconds. */
  readonly time: number;
  /** What happened in this tick. */
  readonly events: readonly WorldEvent[];
  /** The seed of the random streams. */
  readonly seed: string;
  /** The seed that the model was built with. It differs from `seed` after a fork. */
  readonly firstSeed: string;
  /** The id that the next agent will have. */
  readonly nextId: number;
  /** The state of each random stream that has been drawn from, by its name. */
  readonly streams: Readonly<Record<string, RandomState>>;
}

/** A snapshot as plain data and typed arrays, fit for `structuredClone`. */
export interface SnapshotData extends SnapshotHeader {
  /** Each kind's columns. */
  readonly populations: readonly PopulationData[];
  /** Each layer's values. */
  readonly layers: readonly LayerData[];
  /** By the state's name. */
  readonly state: Readonly<Record<string, unknown>>;
  /** By the set's name. Absent if there are no links. */
  readonly links?: Readonly<Record<string, LinksData>>;
}

/** Checkpoints are verified by this digest, so the order and form of its parts must not change. */
export function hashOf(data: Omit<SnapshotData, 'links'>, links: readonly SealedLinks[]): string {
  const { tick, state, nextId, streams, populations, layers } = data;
  const agents = populations.map(({ kind, ids, columns, memories }) => [
    kind,
    [ids, columns, hashedNames(memories).map((name, i) => [name, frozen(memories[i].cells)])],
  ]);
  const sets = links.map((set) => {
    const { from, to, columns } = set.read();
    return [set.name, from, to, columns];
  });
  return digest([tick, storedStates(state), nextId, streams, agents, layers, ...sets]);
}

/** The cells with anything that is kept in another form, such as an outbox, as plain data. */
const frozen = (cells: Cells): Cells =>
  Array.isArray(cells) ? cells.map((value) => immutable(value)) : cells;

/** A copy that shares no mutable array with the original. */
export function copyOf({ kind, fields, ids, columns, memories }: PopulationData): PopulationData {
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
