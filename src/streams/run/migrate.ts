/** A save as records that a user can change, and the way back. */
import { fail, PincerError } from '../../base/errors.js';
import { mapValues } from '../../base/map-values.js';
import { immutable, refusePromise } from '../../base/plain.js';
import { specOf, type FieldSpec } from '../../world/fields.js';
import { OPERATOR_MEMORY } from '../chain/slot.js';
import { allLinks } from '../../world/query/link-reading.js';
import type { LinksData } from '../../world/storage/link-log.js';
import type { Cells } from '../../world/storage/cells.js';
import { cellsFor, valuesIn } from '../../world/storage/recast.js';
import type { PopulationData } from '../../world/storage/table.js';
import type { Command } from './inbox.js';
import { ADD, SET, type Write } from './own-commands.js';
import type { Checkpoint } from './resume.js';

/* eslint-disable @typescript-eslint/no-explicit-any -- An old save has types that the code no longer knows. */

/** An agent in a save: its fields, and under `$memories` what it remembers, such as a machine's state. */
export interface SavedAgent {
  readonly id: number;
  $memories: Record<string, any>;
  [field: string]: any;
}

/** A set of links in a save. Each link has the ids of its ends, and its fields. */
export interface SavedLinks {
  directed: boolean;
  all: { from: number; to: number; [field: string]: any }[];
}

/** A save as plain data, which `migrate` changes in place. */
export interface SavedGame {
  readonly tick: number;
  /** What the game gave to `save` as its own. It is the place for a version number. */
  game: any;
  params: Record<string, any>;
  state: Record<string, any>;
  /** By the name of the kind. The agents that wait to be added are among them. */
  readonly agents: Readonly<Record<string, readonly SavedAgent[]>>;
  /** By the name of the set. One that has no links is absent. */
  links: Record<string, SavedLinks>;
}

/* eslint-enable */

type Specs = Readonly<Record<string, FieldSpec>>;

export function migrated<S extends Checkpoint & { game?: unknown }>(
  save: S,
  migrate: (saved: SavedGame) => unknown,
): S {
  const { snapshot, commands } = save;
  const agents = Object.fromEntries(
    snapshot.populations.map((data) => [data.kind, recordsOf(data)]),
  );
  const byId = new Map(Object.values(agents).flatMap((all) => all.map((it) => [it.id, it])));
  // What waits to be written is shown as written, so that it is migrated with the rest.
  for (const { kind, id, values } of commands.filter(isWrite).map(writeOf)) {
    if (id >= snapshot.nextId && !byId.has(id)) {
      const defaults = Object.entries(kind.fields).map(([name, spec]) => [name, spec.default]);
      const fields = Object.fromEntries(defaults.filter(([name]) => name !== 'position')) as object;
      const agent = { ...structuredClone(fields), id, $memories: {} };
      byId.set(id, agent);
      (agents[kind.name] ??= []).push(agent);
    }
    Object.assign(byId.get(id) ?? {}, structuredClone(values));
  }
  for (const list of Object.values(agents)) Object.freeze(list);

  const parts = structuredClone({ game: save.game, params: save.params, state: snapshot.state });
  const links = mapValues(snapshot.links ?? {}, (set) => ({
    directed: set.directed,
    all: structuredClone(allLinks(set)),
  }));
  const game: SavedGame = { tick: snapshot.tick, ...parts, agents: Object.freeze(agents), links };
  refusePromise(migrate(game));
  const populations = snapshot.populations.map((data) =>
    withRecords(data, agents[data.kind].slice(0, data.ids.length)),
  );
  const added = (command: Command): Command => {
    const write = writeOf(command);
    const values = fieldsOf(byId.get(write.id) as SavedAgent);
    return { ...command, payload: { ...write, values } };
  };
  return {
    ...save,
    game: game.game as unknown,
    params: game.params,
    snapshot: {
      ...snapshot,
      state: game.state,
      populations,
      links: mapValues(game.links, linksData),
    },
    commands: commands
      .filter(({ name }) => name !== SET)
      .map((it) => (isWrite(it) ? added(it) : it)),
  };
}

const isWrite = ({ name }: Command): boolean => name === ADD || name === SET;
const writeOf = ({ payload }: Command): Write => payload as Write;
const isOwn = (memory: string): boolean => memory.startsWith(OPERATOR_MEMORY);

const fieldsOf = (agent: SavedAgent): Record<string, unknown> =>
  Object.fromEntries(Object.entries(agent).filter(([key]) => key !== 'id' && key !== '$memories'));

function recordsOf({ ids, fields, columns, memories }: PopulationData): SavedAgent[] {
  const agents = Array.from(ids, (id): SavedAgent => ({ id, $memories: {} }));
  const each = (spec: FieldSpec, cells: Cells): unknown[] =>
    valuesIn(spec, cells, ids.length).map((value) => structuredClone(value));
  Object.entries(fields).forEach(([name, spec], i) =>
    each(spec, columns[i]).forEach((value, row) => (agents[row][name] = value)),
  );
  for (const { name, spec, cells } of memories.filter(({ name }) => !isOwn(name)))
    each(spec, cells).forEach((value, row) => (agents[row].$memories[name] = value));
  return agents;
}

function withRecords(data: PopulationData, agents: readonly SavedAgent[]): PopulationData {
  if (agents.some(({ id }, row) => id !== data.ids[row])) fail('A migration cannot change an id.');
  const memorySpecs = Object.fromEntries(data.memories.map(({ name, spec }) => [name, spec]));
  const fields = columnsOf(agents.map(fieldsOf), data.fields);
  const memories = columnsOf(
    agents.map(({ $memories }) => $memories),
    memorySpecs,
  );
  const byName = new Map(memories.map((memory) => [memory.name, memory]));
  const kept = data.memories.flatMap((it) => (isOwn(it.name) ? it : (byName.get(it.name) ?? [])));
  return {
    ...data,
    fields: Object.fromEntries(fields.map(({ name, spec }) => [name, spec])),
    columns: fields.map(({ cells }) => cells),
    memories: [...kept, ...memories.filter(({ name }) => !Object.hasOwn(memorySpecs, name))],
  };
}

/** The fields become plain data, until the model's own declaration is known. */
function linksData({ directed, all }: SavedLinks, name: string): LinksData {
  const pairs = new Set<string>();
  for (const { from, to } of all) {
    const pair = directed || from < to ? `${from} and ${to}` : `${to} and ${from}`;
    if (pairs.has(pair)) fail(`The migration has left two "${name}" between agents ${pair}.`);
    pairs.add(pair);
  }
  const fields = columnsOf(all, {}).filter((field) => field.name !== 'from' && field.name !== 'to');
  return {
    directed,
    fields: Object.fromEntries(fields.map((field) => [field.name, field.spec])),
    from: Float64Array.from(all, ({ from }) => from),
    to: Float64Array.from(all, ({ to }) => to),
    columns: Object.fromEntries(fields.map((field) => [field.name, field.cells])),
  };
}

/** A column for each key of the records. One whose values no longer fit its declaration becomes plain data, until the model's own declaration is known. */
function columnsOf(
  records: readonly Record<string, unknown>[],
  specs: Specs,
): { name: string; spec: FieldSpec; cells: Cells }[] {
  return [...new Set(records.flatMap((record) => Object.keys(record)))].map((name) => {
    const values = records.map((record) => record[name]);
    try {
      const spec = specs[name] ?? ANY;
      return { name, spec, cells: cellsFor(spec, values, name) };
    } catch (error) {
      if (!(error instanceof PincerError)) throw error;
      return { name, spec: ANY, cells: values.map((value) => immutable(value)) };
    }
  });
}

const ANY = specOf(undefined, 'A migrated value');
