/** A save's columns as a record for each agent or link, and the way back. */
import { fail, PincerError } from '../../../base/errors.js';
import { immutable } from '../../../base/plain.js';
import { specOf, type FieldSpec } from '../../../world/fields.js';
import { decode, type Cells } from '../../../world/storage/cells.js';
import type { LinksData } from '../../../world/links/link-log.js';
import { cellsFor, valuesIn } from '../../../world/storage/recast.js';
import type { PopulationData } from '../../../world/storage/table.js';
import { slotOf } from './signatures.js';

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

/* eslint-enable */

type Specs = Readonly<Record<string, FieldSpec>>;

const rowsOf = (spec: FieldSpec, cells: Cells, rows: readonly number[]): Cells =>
  cellsFor(
    spec,
    rows.map((row) => decode(spec, cells, row)),
    'A stored value',
  );

export const fieldsOf = (agent: SavedAgent): Record<string, unknown> =>
  Object.fromEntries(Object.entries(agent).filter(([key]) => key !== 'id' && key !== '$memories'));

export function recordsOf({ ids, fields, columns, memories }: PopulationData): SavedAgent[] {
  const agents = Array.from(ids, (id): SavedAgent => ({ id, $memories: {} }));
  const each = (spec: FieldSpec, cells: Cells): unknown[] =>
    valuesIn(spec, cells, ids.length).map((value) => structuredClone(value));
  Object.entries(fields).forEach(([name, spec], i) =>
    each(spec, columns[i]).forEach((value, row) => (agents[row][name] = value)),
  );
  for (const { name, spec, cells } of memories.filter((memory) => !slotOf(memory)))
    each(spec, cells).forEach((value, row) => (agents[row].$memories[name] = value));
  return agents;
}

/** A population with only the agents that have a record, and with their records' values. */
export function withRecords(
  data: PopulationData,
  kind: string,
  records: ReadonlyMap<number, SavedAgent>,
): PopulationData {
  const rows = [...data.ids.keys()].filter((row) => records.has(data.ids[row]));
  const ids = Float64Array.from(rows, (row) => data.ids[row]);
  const agents = Array.from(ids, (id) => records.get(id) as SavedAgent);
  if (data.ids.length === 0) return { ...data, kind };
  const memorySpecs = Object.fromEntries(data.memories.map(({ name, spec }) => [name, spec]));
  const fields = columnsOf(agents.map(fieldsOf), data.fields);
  const memories = columnsOf(
    agents.map(({ $memories }) => $memories),
    memorySpecs,
  );
  const byName = new Map(memories.map((memory) => [memory.name, memory]));
  const kept = data.memories.flatMap((it) =>
    slotOf(it) ? { ...it, cells: rowsOf(it.spec, it.cells, rows) } : (byName.get(it.name) ?? []),
  );
  return {
    kind,
    ids,
    fields: Object.fromEntries(fields.map(({ name, spec }) => [name, spec])),
    columns: fields.map(({ cells }) => cells),
    memories: [...kept, ...memories.filter(({ name }) => !Object.hasOwn(memorySpecs, name))],
  };
}

/** The fields become plain data, until the model's own declaration is known. */
export function linksData({ directed, all }: SavedLinks, name: string): LinksData {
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
