import { defer, finalize, map, type OperatorFunction } from 'rxjs';
import { decode } from '../../world/storage/cells.js';
import type { FieldSpec } from '../../world/fields.js';
import type { LinksData } from '../../world/links/link-log.js';
import type { Network } from '../../world/links/network.js';
import type { Population } from '../../world/snapshot/population.js';
import type { Raster } from '../../world/layer/raster.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { HexGrid } from '../../world/space/hex-grid.js';
import type { Space } from '../../world/space/space.js';
import { mapValues } from '../../base/map-values.js';
import { fail, meant } from '../../base/errors.js';
import { checkOptions, nameList } from '../../base/options.js';

/** What a renderer needs of one snapshot, as plain data and typed arrays. */
export interface LiveFrame {
  /** The tick of the snapshot. */
  readonly tick: number;
  /** In seconds. */
  readonly time: number;
  /** The type and extent of the world's space. */
  readonly space: Pick<Space, 'type' | 'size' | 'origin' | 'wrap' | 'wraps'> & {
    /** Whether the cells are hexagons, with each odd row half a cell further along x. */
    readonly hexagonal: boolean;
  };
  /** By the kind's name. A kind that has never had an agent may be absent. */
  readonly kinds: Readonly<Record<string, FrameKind>>;
  /** By the layer's name. */
  readonly layers: Readonly<Record<string, FrameLayer>>;
  /** By the set's name. Absent if there are none. */
  readonly links?: Readonly<Record<string, LinksData>>;
  /** The world's states, by name. */
  readonly state: Readonly<Record<string, unknown>>;
}

/** The agents of one kind, in order of id. */
export interface FrameKind {
  /** The agents' ids, in rising order. */
  readonly ids: Float64Array;
  /** How each field is declared, which tells how to read its column. */
  readonly fields: Readonly<Record<string, FieldSpec>>;
  /** By field. A vector's axes follow one another; a choice or a boolean is its index; a reference is an id, or −1. */
  readonly columns: Readonly<Record<string, Float64Array | unknown[]>>;
}

/** The values of one layer in a frame. */
export interface FrameLayer extends Pick<Raster, 'columns' | 'rows' | 'cellSize'> {
  /** Row after row, and on a 3D grid level after level. */
  readonly values: Float64Array;
}

/** What a frame holds besides the numbers. */
export interface FrameOptions {
  /** The fields and states that hold objects or arrays, and sets of over 50,000 links, are left out unless named here. */
  include?: readonly string[];
}

const MAX_LINKS = 50_000;

/**
 * Turns snapshots into frames, which can be drawn, posted to another thread, or encoded.
 *
 * @example run(flocking).play().world$.pipe(frames()).subscribe(draw)
 */
export function frames(options: FrameOptions = {}): OperatorFunction<Snapshot, LiveFrame> {
  checkOptions(options, 'frames()', { include: nameList });
  return (snapshot$) =>
    defer(() => {
      let unmet: readonly string[] | undefined;
      return snapshot$.pipe(
        map((snapshot) => {
          const frame = frameOf(snapshot, options);
          unmet = unmetIn(snapshot, frame, unmet ?? options.include);
          return frame;
        }),
        finalize(() => {
          for (const name of unmet ?? [])
            console.warn(`frames() met no field, state or set of links "${name}" to include.`);
        }),
      );
    });
}

/**
 * The `sought` names that the snapshot lacks. A kind, a state or links may come later, so a name is
 * an error only if it is nearly that of something which its `frame` leaves out.
 */
export function unmetIn(
  snapshot: Snapshot,
  frame: LiveFrame,
  sought: readonly string[] = [],
): string[] {
  if (sought.length === 0) return [];
  const { populations, links, state } = snapshot;
  const present = namesIn({ kinds: populations, links, state } as unknown as LiveFrame);
  const carried = namesIn(frame);
  const unmet = sought.filter((name) => !present.includes(name));
  const others = present.filter((name) => !carried.includes(name));
  for (const name of unmet) {
    const likely = meant(name, others);
    if (likely !== undefined)
      fail(
        `There is no field, state or set of links "${name}" to include. Did you mean "${likely}"? ` +
          `If "${name}" comes later in the run, include both.`,
      );
  }
  return unmet;
}

const namesIn = ({ kinds, links = {}, state }: LiveFrame): string[] => [
  ...[...Object.values(kinds), ...Object.values(links)].flatMap(({ fields }) =>
    Object.keys(fields),
  ),
  ...Object.keys({ ...links, ...state }),
];

/** The agents of one kind in a frame, as objects. For a large population, loop over its columns. */
export function agentsOf<F = Record<string, unknown>>(
  frame: LiveFrame,
  kind: string | { readonly name: string; readonly values: F },
): (F & { id: number })[] {
  const agents = frame.kinds[typeof kind === 'string' ? kind : kind.name] as FrameKind | undefined;
  if (!agents) return [];
  const columns = Object.entries(agents.columns);
  return Array.from(agents.ids, (id, row) => {
    const agent: Record<string, unknown> = { id };
    for (const [name, cells] of columns) agent[name] = decode(agents.fields[name], cells, row);
    return agent as F & { id: number };
  });
}

/** The frame of one snapshot. Its columns are copies. */
export function frameOf(snapshot: Snapshot, { include = [] }: FrameOptions = {}): LiveFrame {
  const { tick, time, space, populations, layers, links = {}, state } = snapshot;
  const { type, size, origin, wrap, wraps } = space;
  const carried = (name: string, value: unknown): boolean =>
    typeof value !== 'object' || include.includes(name);
  const shown = (fields: FrameKind['fields']): FrameKind['fields'] =>
    Object.fromEntries(
      Object.entries(fields).filter(
        ([name, spec]) => spec.type !== 'data' || carried(name, spec.default ?? null),
      ),
    );
  const sets = (Object.values(links) as Network[])
    .filter((set) => set.count() <= MAX_LINKS || include.includes(set.name))
    .map((set): [string, LinksData] => {
      const data = set.toData();
      const fields = shown(data.fields);
      return [
        set.name,
        { ...data, fields, columns: mapValues(fields, (_, name) => data.columns[name]) },
      ];
    });
  return {
    tick,
    time,
    space: { type, size, origin, wrap, wraps, hexagonal: space instanceof HexGrid },
    kinds: mapValues(populations as Record<string, Population>, (population) => {
      const fields = shown(population.fields);
      const columns = mapValues(fields, (_, name) => population.column(name));
      return { ids: population.column('id') as Float64Array, fields, columns };
    }),
    layers: mapValues(layers as Record<string, Raster>, (raster) => {
      const { columns, rows, cellSize } = raster;
      return { columns, rows, cellSize, values: raster.toArray() };
    }),
    ...(sets.length > 0 && { links: Object.fromEntries(sets) }),
    state: Object.fromEntries(Object.entries(state).filter((entry) => carried(...entry))),
  };
}
