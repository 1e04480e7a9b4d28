/** The report's tables. Each is shown on the page, and written as CSV. */
import { asText } from '../../recording/table.js';
import type { Factor, Params } from '../factors.js';
import { holm, pairedTest, type PairedTest } from './statistics.js';
import type { Tally } from './tally.js';

export interface Sheet {
  readonly header: readonly string[];
  /** May be gone through more than once. */
  readonly rows: Iterable<readonly unknown[]>;
  readonly size: number;
}

/** A factor with more levels than this has each compared with its first, and not with every other. */
const ALL_PAIRS = 6;
export const MAX_COMPARISONS = 200_000;
const TEST = ['pairs', 'difference', 'low', 'high', 'effect size', 'p', 'adjusted p'];

export const describe = (params: Params): string =>
  Object.entries(params)
    .map(([name, value]) => `${name}=${asText(value)}`)
    .join(', ');

/** Column names, with a prefix on those that the table has already. */
export const apart = (names: readonly string[], taken: string[], prefix: string): string[] =>
  names.map((name) => (taken.includes(name) ? `${prefix}.${name}` : name));

/** Each metric in each condition. */
export function summarise(tally: Tally): Sheet {
  const { design, metrics } = tally;
  const { names } = design;
  function* rows(): Generator<unknown[]> {
    for (const metric of metrics.keys())
      for (let condition = 0; condition < design.conditions; condition++) {
        const { n, mean, sd, low, high } = tally.estimate(metric, [condition]);
        const failed = tally.count('failed', condition) + tally.count('timed-out', condition);
        const varied = design.varied(condition);
        const values = names.map((name) => varied[name]);
        yield [
          metric,
          ...values,
          n,
          mean,
          low,
          high,
          sd,
          tally.count('cut-off', condition),
          failed,
        ];
      }
  }
  const own = ['n', 'mean', 'low', 'high', 'sd', 'cut off', 'failed'];
  return {
    header: ['metric', ...apart(names, ['metric', ...own], 'param'), ...own],
    rows: { [Symbol.iterator]: rows },
    size: metrics.size * design.conditions,
  };
}

/** Conditions that differ in one parameter of the grid, seed by seed. Absent if there are too many. */
export function compare(tally: Tally): Sheet | undefined {
  const { design, metrics } = tally;
  const factors = design.runs > 1 ? design.factors.filter(({ type }) => type === 'grid') : [];
  const pairsOf = ({ size }: Factor): number =>
    size > ALL_PAIRS ? size - 1 : (size * (size - 1)) / 2;
  const pairs = factors.reduce(
    (sum, one) => sum + (pairsOf(one) * design.conditions) / one.size,
    0,
  );
  if (pairs * metrics.size > MAX_COMPARISONS) return undefined;

  const found: Comparison[] = [];
  for (const metric of metrics.keys())
    for (const factor of factors)
      for (let base = 0; base < design.conditions; base++) {
        const level = design.levelOf(factor, base);
        if (level > 0 && factor.size > ALL_PAIRS) continue;
        const [name] = factor.names;
        const { [name]: from, ...rest } = design.varied(base);
        for (let next = level + 1; next < factor.size; next++) {
          const other = base + (next - level) * design.strideOf(factor);
          const test = pairedTest(minus(tally.values(metric, other), tally.values(metric, base)));
          const cut = tally.count('cut-off', base) + tally.count('cut-off', other);
          found.push({
            test,
            cut,
            about: [metric, name, from, factor.at(next)[name], describe(rest)],
          });
        }
      }
  return sheetOf(['metric', 'parameter', 'from', 'to', 'where'], found);
}

/**
 * A tournament's standings, and each pair's games. A margin is half of the first side's score with
 * one player first, less that with the other first, so any advantage of a side cancels.
 */
export function rank(tally: Tally): Sheet | undefined {
  const { design } = tally;
  const factor = design.factors.find(({ type }) => type === 'tournament');
  const score = design.plan.tournament?.score;
  if (!factor || score === undefined || !tally.metrics.has(score)) return undefined;

  // The conditions of each game, by its first player and then its second.
  const games = new Map<string, Map<string, number[]>>();
  for (let condition = 0; condition < design.conditions; condition++) {
    const [home, away] = Object.values(factor.at(design.levelOf(factor, condition))).map(asText);
    const own = games.get(home) ?? new Map<string, number[]>();
    if (!own.has(away)) games.set(home, own.set(away, []));
    own.get(away)?.push(condition);
  }
  const meet = (player: string, opponents: string[], against: string): Comparison => {
    const first = opponents.flatMap((other) => games.get(player)?.get(other) ?? []);
    const second = opponents.flatMap((other) => games.get(other)?.get(player) ?? []);
    const margins = minus(tally.means(score, first), tally.means(score, second)).map((m) => m / 2);
    const cut = [...first, ...second].reduce((sum, one) => sum + tally.count('cut-off', one), 0);
    return { test: pairedTest(margins), cut, about: [player, against] };
  };

  const players = [...games.keys()];
  const overall = players
    .map((player) =>
      meet(
        player,
        players.filter((other) => other !== player),
        '(all)',
      ),
    )
    .sort((a, b) => b.test.mean - a.test.mean);
  const ranked = overall.map(({ about }) => about[0] as string);
  const pairs = ranked.flatMap((player, i) =>
    ranked.slice(i + 1).map((other) => meet(player, [other], other)),
  );
  const sheet = sheetOf(['player', 'against'], [...overall, ...pairs]);
  return {
    ...sheet,
    header: sheet.header.map((name) => (name === 'difference' ? 'margin' : name)),
  };
}

interface Comparison {
  readonly about: readonly unknown[];
  readonly test: PairedTest;
  /** How many of its runs were cut off. */
  readonly cut: number;
}

function sheetOf(subject: readonly string[], comparisons: readonly Comparison[]): Sheet {
  const adjusted = holm(comparisons.map(({ test }) => test.p));
  const rows = comparisons.map(({ about, cut, test: { n, mean, low, high, effect, p } }, i) => [
    ...about,
    ...[n, mean, low, high, effect, p, adjusted[i], cut],
  ]);
  return { header: [...subject, ...TEST, 'cut off'], rows, size: rows.length };
}

const minus = (a: Float64Array, b: Float64Array): Float64Array => a.map((value, i) => value - b[i]);
