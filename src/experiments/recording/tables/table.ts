/** How snapshots become rows, whatever the format. */
import type { Run } from '../../../streams/run/run.js';
import { replicationOf } from '../../../streams/run/seeds.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';

/** A column's name, and the type of its values. */
export interface RecordedColumn {
  readonly name: string;
  /** `data` is any value. A format with no nesting holds it as text. */
  readonly type: 'whole' | 'number' | 'boolean' | 'text' | 'data';
}

/** Rows, kept as a list of values for each column. A missing value is null. */
export type Block = unknown[][];

/** Some columns, and the way to fill them from a snapshot. */
export interface RecordedTable {
  readonly name: string;
  readonly columns: readonly RecordedColumn[];
  /** Whether it has rows for each tick, and not only for the sampled ones. */
  readonly continuous?: boolean;
  /** Appends the rows of a snapshot. */
  fill(block: Block, snapshot: Snapshot, running: Run): void;
}

export const emptyBlock = ({ columns }: Pick<RecordedTable, 'columns'>): Block =>
  columns.map(() => []);

/** `name`, with a prefix if one of the table's own columns has it. */
export const distinctName = (
  name: string,
  taken: readonly RecordedColumn[],
  prefix: string,
): string =>
  name === 'seed' || taken.some((column) => column.name === name) ? `${prefix}.${name}` : name;

const CLOCK: RecordedColumn[] = [
  { name: 'tick', type: 'whole' },
  { name: 'time', type: 'number' },
];

/** A row for each sampled tick, with the metrics of these names. */
export function metricsTable(names: readonly string[]): RecordedTable {
  const own = names.map((name): RecordedColumn => ({
    name: distinctName(name, CLOCK, 'metric'),
    type: 'number',
  }));
  return {
    name: 'metrics',
    columns: [...CLOCK, ...own],
    fill(block, snapshot, { definition: { metrics = {} } }) {
      block[0].push(snapshot.tick);
      block[1].push(snapshot.time);
      for (let i = 0; i < names.length; i++) block[i + 2].push(Number(metrics[names[i]](snapshot)));
    },
  };
}

/** A row for each event of a `wanted` type. */
export function eventsTable(wanted: (type: string) => boolean): RecordedTable {
  return {
    name: 'events',
    columns: [...CLOCK, { name: 'type', type: 'text' }, { name: 'data', type: 'data' }],
    continuous: true,
    fill([ticks, times, types, details], { tick, time, events }) {
      for (const { type, data, time: exact } of events) {
        if (!wanted(type)) continue;
        ticks.push(tick);
        times.push(exact ?? time);
        types.push(type);
        details.push(data ?? null);
      }
    },
  };
}

const RUN: RecordedColumn[] = [
  { name: 'seed', type: 'text' },
  { name: 'replication', type: 'whole' },
];

/** `table` with last columns that tell apart the replications of the seed `master`. */
export function withSeeds(
  table: RecordedTable,
  master: string,
  spell = (seed: string) => seed,
): RecordedTable {
  const prefix = table.name === 'metrics' ? 'metric' : 'field';
  const own = table.columns.map(({ name, type }) => ({
    name: distinctName(name, RUN, prefix),
    type,
  }));
  return {
    ...table,
    columns: [...own, ...RUN],
    fill(block, snapshot, running) {
      table.fill(block, snapshot, running);
      const [seeds, replications] = block.slice(own.length);
      const [seed, replication] = [spell(snapshot.seed), replicationOf(master, snapshot.seed)];
      while (seeds.length < block[0].length) {
        seeds.push(seed);
        replications.push(replication);
      }
    },
  };
}
