/** What was observed, and the same values of a run. */
import { fileURLToPath } from 'node:url';
import { fail, show, suggest } from '../../../base/errors.js';
import { inFile } from '../../../base/files/file-error.js';
import { keyed } from '../../../base/options.js';
import { isRecord } from '../../../base/plain.js';
import { PERCENTAGE } from '../../../base/table/cells.js';
import { DataTable, spelling } from '../../../base/table/table.js';
import { readTable } from '../../../node/read-table.js';
import { derived, isDerived } from '../../sweep/job/derived.js';
import type { Outcome } from '../../sweep/job/job.js';
import type { CalibrationOptions } from './options.js';

/** A metric's series, in order of tick, or else its one value at the end of a run. */
export interface ObservedMetric {
  readonly metric: string;
  readonly ticks: readonly number[] | undefined;
  readonly values: readonly number[];
}

/** For each part of a target, a value for each of its own. */
export type TargetValues = readonly (readonly number[])[];

/** The columns that Pincer's own recordings have beside the metrics. */
const IGNORED = ['time', 'seed', 'replication'];
const NUMBER = /^[+-]?[\d.,]+(e[+-]?\d+)?$/i;
/** A date as spreadsheets write it, such as 2026-03-01, 3/1/26 or 01.03.2026. */
const DATE = /^\d{1,4}([./-])\d{1,2}\1\d{1,4}\b/;
const MAX_VALUES = 100_000;

/** The observed data, as a series or a total for each metric. */
export class CalibrationTarget {
  readonly parts: readonly ObservedMetric[];
  readonly values: TargetValues;
  /** Every tick that has an observation, in rising order. */
  readonly ticks: readonly number[];
  /** The columns that have a metric's name, and are left out because `columns` names others. */
  readonly unread: readonly string[];
  /** Where each observation of a series lies among those. */
  readonly #places: (number[] | undefined)[];

  constructor({ target, columns = {} }: CalibrationOptions, metrics: readonly string[]) {
    keyed(columns, '"columns" of calibrate()');
    const table = tableOf(target, [...new Set([...Object.values(columns), 'tick', ...metrics])]);
    const clock = columns.tick ?? 'tick';
    const ticks =
      columns.tick !== undefined || table.columns.includes(clock) ? ticksIn(table, clock) : [];
    const pairs = metricColumns(table, clock, columns, metrics);
    const read = new Set([clock, ...pairs.flat()]);
    this.unread = table.columns.filter((name) => metrics.includes(name) && !read.has(name));
    this.parts = pairs.flatMap(([metric, column]) =>
      partOf(table, metric, table.numbers(column), ticks, isDerived(metric, metrics)),
    );
    this.values = this.parts.map(({ values }) => values);
    const size = this.values.flat().length;
    if (size === 0 || size > MAX_VALUES)
      fail(
        `${table.source} has ${size} values of metrics, and needs 1 to ${MAX_VALUES}. The model has ${metrics.join(', ')}.`,
      );
    this.ticks = [...new Set(this.parts.flatMap((part) => part.ticks ?? []))].sort((a, b) => a - b);
    const places = new Map(this.ticks.map((tick, i) => [tick, i]));
    this.#places = this.parts.map((part) => part.ticks?.map((tick) => places.get(tick) as number));
  }

  /** A run that has ended keeps its last values. Absent if it gave no result. */
  of({ metrics, series }: Outcome): TargetValues | undefined {
    if (!metrics) return undefined;
    return this.parts.map(
      ({ metric }, i) =>
        this.#places[i]?.map((place) => series?.[metric]?.[place] ?? metrics[metric]) ?? [
          metrics[metric],
        ],
    );
  }

  /** Names the first of a run's values that is missing or infinite, if any is. */
  lackIn(values: TargetValues): string | undefined {
    for (const [part, { metric, ticks }] of this.parts.entries()) {
      const i = values[part].findIndex((value) => !Number.isFinite(value));
      if (i >= 0) return ticks ? `${metric} at tick ${ticks[i]}` : metric;
    }
    return undefined;
  }
}

function tableOf(target: CalibrationOptions['target'], known: readonly string[]): DataTable {
  if (typeof target === 'string') return readTable(target, known);
  if (target instanceof URL) return readTable(fileURLToPath(target), known);
  if (!Array.isArray(target) || !target.every(isRecord))
    fail(
      `The target is the path of a table, or rows such as [{ tick: 1, infected: 12 }], not ${show(target)}.`,
    );
  return new DataTable(target.map((row) => JSON.stringify(row)).join('\n'), 'The target', known);
}

function ticksIn(table: DataTable, column: string): (number | undefined)[] {
  const dated = table.texts(column).findIndex((text = '') => DATE.test(text));
  if (dated >= 0)
    table.fail(
      dated,
      `${column} holds dates, and a tick is a whole number. Add a column that counts the ticks from 0, the start of a run.`,
    );
  const ticks = table.numbers(column);
  ticks.forEach((tick, row) => {
    if (tick !== undefined && !(Number.isSafeInteger(tick) && tick >= 0))
      table.fail(row, `The tick must be a whole number of 0 or more, not ${tick}.`);
  });
  return ticks;
}

/** Each metric that the table has, with its column. They are sorted, so that the file's order changes no draw. */
function metricColumns(
  table: DataTable,
  clock: string,
  columns: Readonly<Record<string, string>>,
  metrics: readonly string[],
): [metric: string, column: string][] {
  const named = Object.entries(columns).filter(([name]) => name !== 'tick');
  // A column with no numbers holds remarks or dates. Any other may be a misspelt metric.
  const numeric = (name: string): boolean =>
    table
      .texts(name)
      .some((text = '') => (NUMBER.test(text) || PERCENTAGE.test(text)) && !DATE.test(text));
  const own = (): string[] =>
    table.columns.filter(
      (name) => metrics.includes(name) || (!spelling(name, IGNORED) && numeric(name)),
    );
  const pairs =
    named.length > 0
      ? named
      : own()
          .filter((name) => name !== clock)
          .map((name): [string, string] => [name, name]);
  for (const [name, column] of pairs)
    inFile(table.source, () => {
      const base = isDerived(name, metrics) ? derived(name).of : name;
      if (metrics.includes(base)) return;
      const meant = spelling(column, ['tick', ...metrics]);
      if (meant)
        fail(`The model's name comes first, and then the table's: --column "${meant}=${name}".`);
      fail(
        `The model has no metric "${base}". ${suggest(base, metrics)} ` +
          (table.columns.includes(clock) || named.length > 0
            ? ''
            : `If that column counts the ticks, say --column "tick=${name}". `) +
          'To say which columns to read, give --column METRIC=NAME for each.',
      );
    });
  return pairs.sort(([a], [b]) => (a < b ? -1 : 1));
}

/** A column's series or total. There is none if it is empty. */
function partOf(
  table: DataTable,
  metric: string,
  values: readonly (number | undefined)[],
  ticks: readonly (number | undefined)[],
  ofWholeRun: boolean,
): ObservedMetric[] {
  const rows = new Map<number | undefined, number>();
  values.forEach((value, row) => {
    if (value === undefined) return;
    const [tick, earlier] = [ticks[row], rows.get(ticks[row])];
    if (tick !== undefined && ofWholeRun)
      table.fail(row, `${metric} is of a whole run. Put it in a row with no tick.`);
    if (earlier !== undefined)
      table.fail(
        row,
        `${metric} has a value ${tick === undefined ? 'with no tick' : `for tick ${tick}`} on line ${table.lines[earlier]} too. ` +
          (ticks.length > 0
            ? 'Keep one, or their mean.'
            : 'Name the column of ticks with --column tick=NAME.'),
      );
    rows.set(tick, row);
  });
  const valueAt = (tick?: number): number => values[rows.get(tick) as number] as number;
  const own = [...rows.keys()].filter((tick) => tick !== undefined).sort((a, b) => a - b);
  const total = rows.get(undefined);
  if (total === undefined)
    return own.length > 0 ? [{ metric, ticks: own, values: own.map(valueAt) }] : [];
  // A sheet's row of sums, or a tick left out by mistake, would weigh as much as the whole series.
  if (own.length > 0)
    table.fail(
      total,
      `${metric} has a value with no tick. Give it one, or remove the row. ` +
        `For the value at the end of a run, use a column last(${metric}).`,
    );
  return [{ metric, ticks: undefined, values: [valueAt()] }];
}
