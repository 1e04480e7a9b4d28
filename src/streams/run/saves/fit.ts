/** Fitting a saved world to today's declarations and space. */
import { equal } from '../../../base/equal.js';
import { fail } from '../../../base/errors.js';
import { mapValues } from '../../../base/map-values.js';
import { outlineOf, refit } from '../../../base/outline.js';
import { titleOf } from '../../../world/declarations.js';
import { check } from '../../../world/fields.js';
import type { Kind } from '../../../world/kind.js';
import { cellsAlong, LayerGeometry } from '../../../world/layer/layer-geometry.js';
import type { Layer } from '../../../world/layer/layer.js';
import type { Memory } from '../../../world/memory.js';
import { liveStates } from '../../../world/snapshot/records.js';
import type { SnapshotData } from '../../../world/snapshot/snapshot.js';
import type { Place, Space } from '../../../world/space/space.js';
import type { State } from '../../../world/state.js';
import { cellsFor, MIGRATE, migrating, recast, valuesIn } from '../../../world/storage/recast.js';
import type { LayerData, Store } from '../../../world/storage/store.js';
import type { PopulationData } from '../../../world/storage/table.js';
import { changesIn } from '../../../world/terrain/changes.js';
import type { Obstacles } from '../../../world/terrain/obstacles.js';
import { writesIn, type AgentWrite } from '../own-commands.js';
import { ALARM_MEMORY } from '../stages/chronological/process.js';
import { Declarations, type OwnDeclaration } from './namesakes.js';
import { partsOf, type Bounds, type Save } from './save.js';

/** The saved world as today's code would have stored it. `own` are the declarations that the model is known to use. */
export function fitWorld(save: Save, space: Space, own: readonly OwnDeclaration[]): SnapshotData {
  const today = new Declarations(save, own);
  const { snapshot, declared = {} } = save;
  const inhabited = snapshot.populations.filter(({ ids }) => ids.length > 0);
  for (const [sort, name] of partsOf({
    ...snapshot,
    state: liveStates(snapshot.state),
    populations: inhabited,
  }))
    today.require(sort, name);
  const populations = snapshot.populations.map(
    (data) => today.fitted('kind', data.kind, (kind: Kind) => fitFields(data, kind)) ?? data,
  );
  for (const { kind, values } of writesIn(save.commands)) {
    const { fields } = today.fitted('kind', kind.name, ({ fields }: Kind) => ({ fields })) ?? kind;
    checkFields({ name: kind.name, fields }, Object.keys(values));
  }
  for (const population of inhabited) checkChoices(population, today);
  checkPlaces(populations, space);
  checkDoors(snapshot.state, space);
  const state = mapValues(snapshot.state, (value, name) => {
    const before = declared[titleOf('state', name)] ?? outlineOf(value);
    const what = `State "${name}"`;
    const fitted = today.fitted('state', name, ({ spec }: State<unknown>) => {
      migrating(() => check(spec, value, what));
      const same = equal(before, outlineOf(spec.default));
      return [same ? value : migrating(() => refit(value, before, spec.default, what))];
    });
    return fitted ? fitted[0] : value;
  });
  const { space: bounds = space } = save;
  const resized = !equal([bounds.origin, bounds.size], [space.origin, space.size]);
  const layers = snapshot.layers.map((data) => {
    if (!resized) return data;
    const move = ({ initial }: Pick<Layer, 'initial'>): LayerData =>
      moved(data, initial, bounds, space);
    return today.fitted('layer', data.name, move) ?? move({ initial: 0 });
  });
  return { ...snapshot, populations, layers, state };
}

/** A stored population with the fields of `kind`. They go by name, and new ones take their defaults. */
function fitFields(data: PopulationData, today: Kind<unknown>): PopulationData {
  const { name: kind, fields } = today;
  const names = Object.keys(data.fields);
  const { length } = data.ids;
  const misplaced = data.memories.find(
    ({ name }) => names.includes(name) && !Object.hasOwn(fields, name),
  );
  if (misplaced && length > 0)
    fail(
      `Kind "${kind}" has no field "${misplaced.name}". In migrate, its memory is $memories.${misplaced.name}.`,
    );
  if (length > 0) checkFields(today, names);
  const columns = Object.entries(fields).map(([name, spec]) => {
    const cells = data.columns[names.indexOf(name)];
    const what = `Field "${name}" of kind "${kind}"`;
    if (cells) return recast(cells, length, data.fields[name], spec, what);
    return cellsFor(spec, new Array(length).fill(spec.default), what);
  });
  return { ...data, fields, columns };
}

function checkFields({ name, fields }: AgentWrite['kind'], stored: readonly string[]): void {
  const gone = stored.find((field) => !Object.hasOwn(fields, field));
  if (gone) fail(`Kind "${name}" no longer has the field "${gone}". ${MIGRATE}`);
}

/** Throws if an agent remembers a choice that is gone, such as a machine's state. A memory is otherwise fitted at its first use. */
function checkChoices({ kind, ids, memories }: PopulationData, today: Declarations): void {
  for (const { name, spec: stored, cells } of memories)
    today.checkAny('memory', name, ({ spec }: Memory<unknown>) => {
      if (!spec.choices) return;
      const what = `Memory "${name}" of kind "${kind}"`;
      for (const value of new Set(valuesIn(stored, cells, ids.length)))
        migrating(() => check(spec, value ?? spec.default, what));
    });
}

/** Throws if a door that the game has opened or closed is gone, since a renamed one would swing back. */
function checkDoors(state: SnapshotData['state'], { terrain }: Space): void {
  const changes = changesIn(state);
  for (const list of ['opened', 'closed'] as const) {
    if (changes[list].length === 0) continue;
    const doors = (terrain as Partial<Obstacles> | undefined)?.initial?.doors ?? [];
    const names = new Set(doors.map(({ name }) => name));
    const gone = changes[list].find((name) => !names.has(name));
    if (gone !== undefined)
      fail(
        `The terrain no longer has the door "${gone}", which is in state['terrain.changes'].${list}. ${MIGRATE}`,
      );
  }
}

/** Throws unless each agent stands in the space, and alone where it must. */
function checkPlaces(populations: readonly PopulationData[], space: Space): void {
  const taken = new Map<string, number>();
  const point = new Float64Array(3);
  for (const { kind, fields, columns, ids } of populations) {
    const cells = columns[Object.keys(fields).indexOf('position')];
    if (!cells) continue;
    const exclusive = space.exclusive && space.isExclusiveFor(kind);
    valuesIn(fields.position, cells, ids.length).forEach((place, row) => {
      migrating(() => space.read(place as Place, point), `Agent ${ids[row]} has no place. `);
      if (!exclusive) return;
      const other = taken.get(point.join());
      if (other !== undefined)
        fail(`Agents ${other} and ${ids[row]} are in one exclusive cell. ${MIGRATE}`);
      taken.set(point.join(), ids[row]);
    });
  }
}

/** A layer over a space that has another size or origin. Each place keeps its value, and new ones have the initial. */
function moved(
  { name, cellSize, values }: LayerData,
  initial: number,
  before: Bounds,
  space: Space,
): LayerData {
  const { size, columns, rows } = new LayerGeometry(space, cellSize);
  const [width, height] = [0, 1].map((axis) => cellsAlong(before.size[axis] ?? 1, cellSize));
  const extents = [width, height, values.length / width / height];
  const shift = extents.map((extent, axis) =>
    axis === 2 && !space.discrete
      ? 0
      : Math.round(((space.origin[axis] ?? 0) - (before.origin[axis] ?? 0)) / cellSize),
  );
  const carried = Float64Array.from({ length: size }, (_, cell) => {
    const line = Math.floor(cell / columns);
    const at = [cell % columns, line % rows, Math.floor(line / rows)].map(
      (it, axis) => it + shift[axis],
    );
    const known = at.every((it, axis) => it >= 0 && it < extents[axis]);
    return known ? values[(at[2] * height + at[1]) * width + at[0]] : initial;
  });
  return { name, cellSize, values: carried };
}

/** Refuses a loaded game in which an alarm is pending that no behaviour waits for. */
export function checkAlarms({ tables, timetables }: Store): void {
  for (const { kind, memories, count } of tables)
    for (const { name, data } of memories.columns) {
      if (!name.startsWith(ALARM_MEMORY)) continue;
      const alarm = name.slice(ALARM_MEMORY.length);
      const heard = timetables.some((it) => it.kind.name === kind.name && it.alarm?.name === alarm);
      if (!heard && data.slice(0, count).some(Number.isFinite))
        fail(
          `No behaviour of "${kind.name}" waits for alarm "${alarm}", which is pending. ${MIGRATE}`,
        );
    }
}
