/** What each strategy is worth against each other one: given, estimated, or learned. */
import { fail, show, suggest } from '../../base/errors.js';
import { finite } from '../../base/finite.js';
import { isRecord } from '../../base/plain.js';
import { faded, keptOver, NO_EVIDENCE, pooled, type Average } from '../evaluation/average.js';
import { UNKNOWN } from '../inference/belief.js';
import type { Situation } from './situation.js';

type Table<Cell> = Readonly<Record<string, Readonly<Record<string, Cell>>>>;

/** By our strategy, and then by theirs. A cell may be one that selection has learned. */
export type PayoffTable = Table<number | { readonly mean: number }>;

/** Estimates what our strategy `mine` would get against `theirs` from here. */
export type PayoffEstimate = (mine: string, theirs: string, situation: Situation) => number;

/** Payoffs seen in play, in score a second. */
export type LearnedPayoffs = Table<Average>;

/** The numbers in a table, checked. */
export function readPayoffs(table: PayoffTable): Table<number> {
  const place = "select()'s payoffs";
  const read = <T>(
    record: Readonly<Record<string, T>>,
    at: string,
    cell: (value: T, at: string) => unknown,
  ): unknown => {
    if (!isRecord(record) || Object.keys(record).length === 0)
      fail(`${at} must be an object with an entry for each strategy, not ${show(record)}.`);
    return Object.fromEntries(
      Object.entries(record).map(([name, value]) => [name, cell(value, `${at}.${name}`)]),
    );
  };
  return read(table, place, (row, at) =>
    read(row, at, (cell, at) => finite(typeof cell === 'object' ? cell?.mean : cell, at)),
  ) as Table<number>;
}

/** The part of the table that matters now, from `estimate`. Strategies under 1% are passed over. */
export function estimated(
  estimate: PayoffEstimate,
  situation: Situation,
  mine: readonly string[],
  belief: Readonly<Record<string, number>>,
): Table<number> {
  const known = Object.keys(belief).filter((theirs) => theirs !== UNKNOWN);
  const likely = known.filter((theirs) => belief[theirs] >= 0.01 || belief[UNKNOWN] >= 0.1);
  const columns = likely.length > 0 ? likely : known.length > 0 ? known : [UNKNOWN];
  const row = (ours: string): object =>
    Object.fromEntries(
      columns.map((theirs) => [
        theirs,
        finite(estimate(ours, theirs, situation), `The payoff of ${ours} against ${theirs}`),
      ]),
    );
  return Object.fromEntries(mine.map((ours) => [ours, row(ours)])) as Table<number>;
}

/** Refuses a table whose names do not match the team's strategies, or those of its rivals. */
export function checkNames(table: Table<number>, mine: readonly string[], theirs: string[]): void {
  for (const row of Object.keys(table))
    if (!mine.includes(row))
      fail(`The payoffs have a row "${row}", which is no strategy of ours. ${suggest(row, mine)}`);
  const columns = new Set(Object.values(table).flatMap((row) => Object.keys(row)));
  const idle = [...columns].filter((column) => !theirs.includes(column));
  for (const name of theirs)
    if (name !== UNKNOWN && !columns.has(name))
      fail(
        `The payoffs say nothing against "${name}". Add that column, or set learn: true.` +
          (idle.length > 0 ? ` No rival plays these columns: ${idle.join(', ')}.` : ''),
      );
}

/**
 * A table may have gaps, and names from other games. But a name that stands once, where a name very
 * like it is missing, is a misspelling.
 */
export function checkSpelling(
  table: Table<number>,
  mine: readonly string[],
  theirs: string[],
): void {
  const known = [...mine, ...theirs];
  const used = Object.entries(table).flatMap(([row, cells]) => [row, ...Object.keys(cells)]);
  const check = (record: object, wanted: readonly string[], place: string): void => {
    const missing = wanted.filter((name) => name !== UNKNOWN && !(name in record));
    for (const name of Object.keys(record)) {
      if (known.includes(name) || used.indexOf(name) !== used.lastIndexOf(name)) continue;
      const remedy = suggest(name, missing);
      if (remedy.startsWith('Did')) fail(`${place} names "${name}", which nobody plays. ${remedy}`);
    }
  };
  check(table, mine, 'The table of payoffs');
  for (const [row, cells] of Object.entries(table))
    check(cells, theirs, `The payoffs' row "${row}"`);
}

/**
 * What a strategy should get, by `belief`, or `undefined` if nothing is known of it. A missing cell
 * counts as its row's mean. What was learned outweighs what was given after `trust` seconds.
 */
export function expectation(
  given: Readonly<Record<string, number>> | undefined,
  learned: Readonly<Record<string, Average>> | undefined,
  belief: Readonly<Record<string, number>>,
  trust: number,
): number | undefined {
  if (!given && !learned) return undefined;
  const cells = given
    ? Object.values(given).map((mean) => ({ mean, weight: 1 }))
    : Object.values(learned ?? {});
  const usual = cells.reduce(pooled).mean;
  let sum = 0;
  for (const theirs in belief) {
    const prior = { mean: given?.[theirs] ?? usual, weight: given ? trust : trust / 10 };
    sum += belief[theirs] * pooled(prior, learned?.[theirs] ?? NO_EVIDENCE).mean;
  }
  return sum;
}

/** The gap between a table's highest and lowest payoff. */
export function spreadOf(...tables: Table<number | Average>[]): number {
  let [low, high] = [Infinity, -Infinity];
  for (const table of tables)
    for (const row of Object.values(table))
      for (const cell of Object.values(row)) {
        const value = typeof cell === 'number' ? cell : cell.mean;
        [low, high] = [Math.min(low, value), Math.max(high, value)];
      }
  return Math.max(0, high - low);
}

/** A result: the strategy `row` scored `mean` a second against `column`. */
export interface ObservedPayoff extends Average {
  readonly row: string;
  readonly column: string;
}

/** The table `seconds` later, with `observed` added. */
export function withObserved(
  table: LearnedPayoffs,
  observed: readonly ObservedPayoff[],
  seconds: number,
  halfLife: number,
): LearnedPayoffs {
  const kept = keptOver(seconds, halfLife);
  const next: Record<string, Record<string, Average>> = {};
  for (const row in table)
    for (const column in table[row]) (next[row] ??= {})[column] = faded(table[row][column], kept);
  for (const payoff of observed) {
    const row = (next[payoff.row] ??= {});
    row[payoff.column] = pooled(row[payoff.column] ?? NO_EVIDENCE, payoff);
  }
  return next;
}
