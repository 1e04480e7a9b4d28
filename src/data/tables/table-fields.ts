/** Which columns of a table fill which fields of a kind, and their cells as values of those fields. */
import { distance } from 'fastest-levenshtein';
import { fail, show } from '../../base/errors.js';
import { folded, MISSING } from '../../base/table/cells.js';
import { DataTable } from '../../base/table/table.js';
import type { AnyKind } from '../../world/agent.js';
import { refuseField, type FieldSpec } from '../../world/fields.js';
import { columnOf } from '../../world/networks/edge-list.js';

/** Which columns of a `table()` fill which fields. */
export interface TableOptions {
  /**
   * By field, the name of its column, where that differs. A vector takes a name for each axis, or
   * on a map `{ longitude, latitude }`. With `null` a field takes no column.
   */
  columns?: Readonly<
    Record<string, string | readonly string[] | { longitude: string; latitude: string } | null>
  >;
  /** The column that says how many agents a row stands for. */
  count?: string;
  /** The field by which the cells of a reference name other agents. */
  key?: string;
}

type Column<T> = readonly (T | undefined)[];

/** A table, read for one kind. An empty cell is `undefined`. */
export interface Fields {
  readonly lines: readonly number[];
  readonly cells: [field: string, Column<unknown>][];
  /** Places in degrees, with the longitude as x. */
  readonly coordinates: [field: string, Column<unknown>, columns: readonly string[]][];
  readonly references: [field: string, Column<string>][];
  readonly counts: Column<number> | undefined;
  /** The fields for which an empty cell is a gap. */
  readonly needed: string[];
  /** Fields with no column, each with a spare column that was probably meant for it. */
  readonly lookalikes: [field: string, column: string, isVector: boolean][];
}

/** One way in which a table may hold a field. */
interface Layout {
  readonly names: readonly string[];
  readonly degrees?: boolean;
}

const DEGREES = ['longitude latitude', 'lon lat', 'lng lat', 'long lat'].map((pair) =>
  pair.split(' '),
);
/** What mapping programs call a column that holds places. */
const PLACES = /^(wkt|geom|geometry|the_geom|easting|point_x|x_?coord|coordinates)$/;

/** `inDegrees` says whether the space is a map that knows longitudes and latitudes. */
export function readFields(
  text: string,
  source: string,
  kind: AnyKind,
  options: TableOptions,
  inDegrees: boolean,
): Fields {
  const { columns = {}, count } = options;
  for (const field of Object.keys(columns))
    if (!Object.hasOwn(kind.fields, field)) refuseField(kind.name, kind.fields, field);
  const wanted = Object.entries(kind.fields).map(([field, spec]) => ({
    field,
    spec,
    layouts: layoutsOf(field, spec, columns[field], inDegrees),
  }));
  const known = wanted.flatMap(({ layouts }) => layouts.flatMap(({ names }) => names));
  const table = new DataTable(text, source, [...new Set(count ? [...known, count] : known)]);
  const has = (name: string): boolean => table.columns.includes(name);
  const spare = table.columns.filter((name) => !known.includes(name) && name !== count);
  if (spare.length === table.columns.length && Object.keys(columns).length === 0)
    fail(
      `${source} has no column for any field of "${kind.name}". It has ${spare.slice(0, 12).map(show).join(', ')}, ` +
        `and the fields are ${Object.keys(kind.fields).join(', ')}. Give it a header, or name its columns with { columns }.`,
    );
  const fields: Fields = {
    lines: table.lines,
    counts: count === undefined ? undefined : table.numbers(count),
    cells: [],
    coordinates: [],
    references: [],
    needed: [],
    lookalikes: [],
  };
  for (const { field, spec, layouts } of wanted) {
    // Reading a layout that is named or half there fails, with the name of what is missing.
    const layout =
      layouts.find(({ names }) => names.every(has)) ??
      layouts.find(({ names }) => columns[field] !== undefined || names.some(has));
    if (layout) read(fields, table, field, spec, layout);
    const like = !layout && layouts.length > 0 && spare.find((name) => resembles(name, field));
    if (like) fields.lookalikes.push([field, like, layouts[0].names.length > 1]);
  }
  return fields;
}

function layoutsOf(
  field: string,
  { type }: FieldSpec,
  given: NonNullable<TableOptions['columns']>[string] | undefined,
  inDegrees: boolean,
): Layout[] {
  if (given === null) return [];
  const axes = type === 'vec2' ? ['x', 'y'] : type === 'vec3' ? ['x', 'y', 'z'] : undefined;
  if (given !== undefined) {
    const degrees = type === 'vec2' && typeof given === 'object' && 'longitude' in given;
    const names: unknown[] = degrees ? [given.longitude, given.latitude] : [given].flat();
    if (names.length !== (axes?.length ?? 1) || names.some((name) => typeof name !== 'string'))
      fail(
        `The field "${field}" takes ${axes ? `a list of ${axes.length} columns` : 'the name of one column'}.`,
      );
    return [{ names: names as string[], degrees }];
  }
  if (!axes) return [{ names: [field] }];
  const prefixes = [`${field}.`, `${field}_`];
  const named = prefixes.map((prefix) => ({ names: axes.map((axis) => prefix + axis) }));
  const degrees = (type === 'vec2' ? [...prefixes, ...(field === 'position' ? [''] : [])] : [])
    .flatMap((prefix) => DEGREES.map((pair) => pair.map((name) => prefix + name)))
    .map((names) => ({ names, degrees: true }));
  if (field !== 'position') return [...named, ...degrees];
  // No other program knows this map's metres, so its x and y are degrees, as QGIS writes them.
  return inDegrees
    ? [...named, ...degrees, { names: axes, degrees: true }]
    : [...named, { names: axes }, ...degrees];
}

function read(
  fields: Fields,
  table: DataTable,
  field: string,
  spec: FieldSpec,
  { names, degrees }: Layout,
): void {
  const [name] = names;
  if (spec.type === 'reference') {
    const keys = table.texts(name).map((text) => (MISSING.has(text as string) ? undefined : text));
    return void fields.references.push([field, keys]);
  }
  const isText = spec.type === 'data' && typeof spec.default === 'string';
  if (!isText) fields.needed.push(field);
  if (degrees) fields.coordinates.push([field, vectorsIn(table, names), names]);
  else if (names.length > 1) fields.cells.push([field, vectorsIn(table, names)]);
  else {
    const isGap = (value: unknown): boolean =>
      MISSING.has(value as string) && spec.choices?.includes(value as string) === false;
    fields.cells.push([
      field,
      columnOf(table, name, spec).map((value) => (isGap(value) ? undefined : value)),
    ]);
  }
}

function vectorsIn(table: DataTable, names: readonly string[]): Column<object> {
  const axes = names.map((name) => table.numbers(name));
  return table.lines.map((_, row) => {
    const [x, y, z] = axes.map((cells) => cells[row]);
    const lacking = names.filter((_, axis) => axes[axis][row] === undefined);
    if (lacking.length === names.length) return undefined;
    if (lacking.length > 0) table.fail(row, `It has no ${lacking[0]}. Fill it in.`);
    return z === undefined ? { x, y } : { x, y, z };
  });
}

/** As "Age (years)" and "house hold" resemble their fields, or as a slip of the hand does. */
function resembles(column: string, field: string): boolean {
  if (field === 'position' && PLACES.test(folded(column))) return true;
  const words = folded(column).split(/[^\p{L}\p{N}]+/u);
  const [typed, meant] = [words.join(''), folded(field).replaceAll('_', '')];
  return (
    words[0] === meant || distance(typed, meant) <= (meant.length > 4 ? 1 + +(meant.length > 5) : 0)
  );
}
