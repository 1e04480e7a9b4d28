import type { FieldSpec } from '../../../world/fields.js';
import type { Population } from '../../../world/snapshot/population.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import { NO_AGENT } from '../../../world/storage/cells.js';
import { populationsOf, type AgentSelection, type TableLayout } from './selection.js';
import { distinctName, type Block, type RecordedColumn, type RecordedTable } from './table.js';

/** The agents of a kind, or a set of links. */
export type Group = Pick<Population, 'kind' | 'size' | 'column'>;

/** What tells a table of agents from one of links. */
interface Shape {
  /** The column for the group's name. */
  readonly group: string;
  /** The columns of ids, each with its name in a group. */
  readonly ids: Readonly<Record<string, string>>;
  readonly groupsOf: (snapshot: Snapshot, wanted: (name: string) => boolean) => Group[];
  readonly fields?: readonly string[] | undefined;
  readonly labels?: AgentSelection['labels'];
}

/** A table with a row for each member of some kinds, or of some sets of links. */
export interface GroupsTable extends RecordedTable {
  /** Takes in a group that has appeared since the start, if there are columns for its fields. */
  admit(layout: TableLayout): boolean;
}

/** A column, and where a kind keeps its values. */
interface FieldColumn extends RecordedColumn {
  readonly field: string;
  readonly axis: number;
  readonly width: number;
  readonly spec: FieldSpec;
}

const AXES: Partial<Record<FieldSpec['type'], string[]>> = {
  vec2: ['.x', '.y'],
  vec3: ['.x', '.y', '.z'],
};

/** A row for each agent of the given kinds. Kinds share the columns of fields that share a name. */
export const agentsTable = (
  name: string,
  layouts: readonly TableLayout[],
  { fields, labels }: AgentSelection,
): GroupsTable =>
  groupsTable(name, layouts, {
    group: 'kind',
    ids: { agent: 'id' },
    groupsOf: (snapshot, wanted) => populationsOf(snapshot).filter(({ kind }) => wanted(kind)),
    fields,
    labels,
  });

/** The table of agents and that of links, which differ only in `shape`. */
export function groupsTable(
  name: string,
  layouts: readonly TableLayout[],
  shape: Shape,
): GroupsTable {
  const { fields, labels = {} } = shape;
  const own: RecordedColumn[] = [
    { name: 'tick', type: 'whole' },
    { name: shape.group, type: 'text' },
    ...Object.keys(shape.ids).map((name): RecordedColumn => ({ name, type: 'whole' })),
  ];
  const columns = merge(layouts.flatMap((layout) => sourcesOf(layout, own, fields)));
  const taken = [...own, ...columns];
  const labellers = Object.values(labels);
  const kinds = new Map<string, (FieldColumn | undefined)[]>();

  function admit(layout: TableLayout): boolean {
    const sources = sourcesOf(layout, own, fields);
    const fits = (source: FieldColumn): boolean =>
      columns.some(
        ({ name, type }) => name === source.name && [source.type, 'data'].includes(type),
      );
    if (!sources.every(fits)) return false;
    kinds.set(
      layout.kind,
      columns.map((column) => sources.find((source) => source.name === column.name)),
    );
    return true;
  }

  layouts.forEach(admit);
  return {
    name,
    columns: [
      ...taken,
      ...Object.keys(labels).map((label): RecordedColumn => ({
        name: distinctName(label, taken, 'label'),
        type: 'text',
      })),
    ],
    admit,
    fill(block, snapshot) {
      for (const group of shape.groupsOf(snapshot, (kind) => kinds.has(kind))) {
        fillFields(
          block,
          snapshot.tick,
          group,
          Object.values(shape.ids),
          kinds.get(group.kind) ?? [],
        );
        labellers.forEach((label, i) => {
          for (const agent of (group as Population).agents)
            block[taken.length + i].push(label(agent, snapshot) ?? null);
        });
      }
    },
  };
}

function fillFields(
  block: Block,
  tick: number,
  group: Group,
  ids: readonly string[],
  sources: readonly (FieldColumn | undefined)[],
): void {
  const { size, kind } = group;
  repeat(block[0], tick, size);
  repeat(block[1], kind, size);
  ids.forEach((name, i) => {
    const cells = group.column(name);
    for (let row = 0; row < size; row++) block[2 + i].push(cells[row]);
  });
  sources.forEach((source, i) => {
    const values = block[2 + ids.length + i];
    if (!source) return repeat(values, null, size);
    const { field, axis, width } = source;
    const { type, choices } = source.spec;
    const cells = group.column(field);
    if (choices) for (let row = 0; row < size; row++) values.push(choices[cells[row] as number]);
    else if (type === 'reference') for (const id of cells) values.push(id === NO_AGENT ? null : id);
    else for (let row = 0; row < size; row++) values.push(cells[row * width + axis] ?? null);
  });
}

function repeat(values: unknown[], value: unknown, times: number): void {
  for (let i = 0; i < times; i++) values.push(value);
}

function sourcesOf(
  { fields }: TableLayout,
  own: readonly RecordedColumn[],
  chosen: readonly string[] = Object.keys(fields),
): FieldColumn[] {
  return chosen
    .filter((field) => Object.hasOwn(fields, field))
    .flatMap((field) => {
      const spec = fields[field];
      const axes = AXES[spec.type] ?? [''];
      return axes.map((suffix, axis) => ({
        name: distinctName(field + suffix, own, 'field'),
        type: typeOf(spec),
        field,
        axis,
        width: axes.length,
        spec,
      }));
    });
}

function typeOf({ type, choices = [] }: FieldSpec): RecordedColumn['type'] {
  if (type === 'data' || type === 'boolean') return type;
  if (choices.every((choice) => typeof choice === 'number')) return 'number';
  return choices.every((choice) => typeof choice === 'string') ? 'text' : 'data';
}

/** One column for each name. Where kinds disagree on its type, it holds any data. */
function merge(sources: readonly FieldColumn[]): RecordedColumn[] {
  const types = new Map<string, RecordedColumn['type']>();
  for (const { name, type } of sources)
    types.set(name, (types.get(name) ?? type) === type ? type : 'data');
  return [...types].map(([name, type]) => ({ name, type }));
}
