import { show } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import type { SnapshotData } from '../../world/snapshot/snapshot.js';
import { decode } from '../../world/storage/cells.js';
import type { PopulationData } from '../../world/storage/table.js';

/** Some of a snapshot's contents, each under the words that name it in a message. */
type Parts = Map<string, unknown>;

/** The first difference between two snapshots whose hashes differ, in words. */
export function difference(expected: SnapshotData, found: SnapshotData): string {
  if (found.tick < expected.tick) return `the run ends at tick ${found.tick}`;
  const inAgents = expected.populations.reduce<string | undefined>((said, population) => {
    const other = found.populations.find(({ kind }) => kind === population.kind);
    return said ?? (other && amongAgents(population, other));
  }, undefined);
  return inAgents ?? among(worldValuesOf(expected), worldValuesOf(found)) ?? REORDERED;
}

/** The difference between two snapshots that hold the same by name. */
export const REORDERED = 'the kinds, fields or choices are in another order';

function amongAgents(expected: PopulationData, found: PopulationData): string | undefined {
  const { kind, ids } = expected;
  if (ids.length !== found.ids.length)
    return `there are ${found.ids.length} of kind "${kind}", not ${ids.length}`;
  for (let row = 0; row < ids.length; row++) {
    if (ids[row] !== found.ids[row]) return `other agents of kind "${kind}" are alive`;
    const said = among(valuesOf(expected, row), valuesOf(found, row));
    if (said) return said;
  }
  return undefined;
}

function valuesOf({ kind, ids, fields, columns, memories }: PopulationData, row: number): Parts {
  const parts: Parts = new Map();
  const owner = `${kind} ${ids[row]}`;
  Object.entries(fields).forEach(([name, spec], i) =>
    parts.set(`field "${name}" of ${owner}`, decode(spec, columns[i], row)),
  );
  for (const { name, spec, cells } of memories)
    parts.set(`memory "${name}" of ${owner}`, decode(spec, cells, row));
  return parts;
}

function worldValuesOf(data: SnapshotData): Parts {
  const { populations, state, layers, links = {}, nextId, streams } = data;
  const parts: Parts = new Map();
  for (const { kind } of populations) parts.set(`kind "${kind}"`, true);
  for (const [name, value] of Object.entries(state)) parts.set(`state "${name}"`, value);
  for (const { name, values } of layers) parts.set(`layer "${name}"`, values);
  for (const [name, set] of Object.entries(links)) parts.set(`the set of links "${name}"`, set);
  parts.set('the number of agents ever born', nextId);
  for (const [name, stream] of Object.entries(streams))
    parts.set(`the random stream "${name}"`, stream);
  return parts;
}

function among(expected: Parts, found: Parts): string | undefined {
  for (const [name, value] of expected) {
    if (!found.has(name)) return `${name} is missing`;
    const other = found.get(name);
    if (Object.is(value, other) || digest(value) === digest(other)) continue;
    return typeof value === 'object' && typeof other === 'object'
      ? `${name} differs`
      : `${name} is ${show(other)}, not ${show(value)}`;
  }
  for (const name of found.keys()) if (!expected.has(name)) return `${name} is new`;
  return undefined;
}
