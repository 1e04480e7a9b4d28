/** The report's tables. Each is shown on the page, and written as CSV. */
import { asText } from '../../../base/files/to-json.js';
import { distinctNames, type ReportTable } from '../../report/table.js';
import { holm, pairedTest, type PairedTest } from '../../statistics/estimates.js';
import { paramsText } from '../job/difference.js';
import type { Factor } from '../plan/factors.js';
import type { MetricTable } from './metric-table.js';

/** A factor with more levels than this has each compared with its first, and not with every other. */
const ALL_PAIRS = 6;
export const MAX_COMPARISONS = 200_000;
const TEST = ['pairs', 'difference', 'low', 'high', 'effect size', 'p', 'adjusted p'];

/** Each metric in each condition. */
export function summarise(measured: MetricTable): ReportTable {
  const { design, metrics } = measured;
  const { names } = design;
  function* rows(): Generator<unknown[]> {
    for (const metric of metrics.keys())
      for (let condition = 0; condition < design.conditions; condition++) {
        const { n, mean, sd, low, high } = measured.estimate(metric, [condition]);
        const failed = measured.count('failed', condition) + measured.count('timed-out', condition);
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
          measured.count('cut-off', condition),
          failed,
        ];
      }
  }
  const own = ['n', 'mean', 'low', 'high', 'sd', 'cut off', 'failed'];
  return {
    header: ['metric', ...distinctNames(names, ['metric', ...own], 'param'), ...own],
    rows: { [Symbol.iterator]: rows },
    size: metrics.size * design.conditions,
  };
}

/** Conditions that differ in one parameter of the grid, seed by seed. Absent if there are too many. */
export function compare(measured: MetricTable): ReportTable | undefined {
  const { design, metrics } = measured;
  const factors = design.runs > 1 ? design.factors.filter(({ type }) => type === 'grid') : [];
  const pairsOf = ({ size }: Factor): number =>
    size > ALL_PAIRS ? size - 1 : (size * (size - 1)) / 2;
  const pairs = factors.reduce(
    (sum, one) => sum + (pairsOf(one) * design.conditions) / one.size,
    0,
  );
  if (pairs * metrics.size > MAX_COMPARISONS) return undefined;

  const found: PairedComparison[] = [];
  for (const metric of metrics.keys())
    for (const factor of factors)
      for (let base = 0; base < design.conditions; base++) {
        const level = design.levelOf(factor, base);
        if (level > 0 && factor.size > ALL_PAIRS) continue;
        const [name] = factor.names;
        const { [name]: from, ...rest } = design.varied(base);
        for (let next = level + 1; next < factor.size; next++) {
          const other = base + (next - level) * design.strideOf(factor);
          const test = pairedTest(
            minus(measured.values(metric, other), measured.values(metric, base)),
          );
          const cut = measured.count('cut-off', base) + measured.count('cut-off', other);
          found.push({
            test,
            cut,
            about: [metric, name, from, factor.at(next)[name], paramsText(rest)],
          });
        }
      }
  return comparisonTable(['metric', 'parameter', 'from', 'to', 'where'], found);
}

/**
 * A tournament's standings, and each pair's games. A margin is half of the first side's score with
 * one player first, less that with the other first, so any advantage of a side cancels.
 */
export function rank(measured: MetricTable): ReportTable | undefined {
  const { design } = measured;
  const factor = design.factors.find(({ type }) => type === 'tournament');
  const score = design.plan.tournament?.score;
  if (!factor || score === undefined || !measured.metrics.has(score)) return undefined;

  // The conditions of each game, by its first player and then its second.
  const games = new Map<string, Map<string, number[]>>();
  for (let condition = 0; condition < design.conditions; condition++) {
    const [home, away] = Object.values(factor.at(design.levelOf(factor, condition))).map(asText);
    const own = games.get(home) ?? new Map<string, number[]>();
    if (!own.has(away)) games.set(home, own.set(away, []));
    own.get(away)?.push(condition);
  }
  const meet = (player: string, opponents: string[], against: string): PairedComparison => {
    const first = opponents.flatMap((other) => games.get(player)?.get(other) ?? []);
    const second = opponents.flatMap((other) => games.get(other)?.get(player) ?? []);
    const margins = minus(measured.means(score, first), measured.means(score, second)).map(
      (m) => m / 2,
    );
    const cut = [...first, ...second].reduce((sum, one) => sum + measured.count('cut-off', one), 0);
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
  const ranking = comparisonTable(['player', 'against'], [...overall, ...pairs]);
  return {
    ...ranking,
    header: ranking.header.map((name) => (name === 'difference' ? 'margin' : name)),
  };
}

interface PairedComparison {
  readonly about: readonly unknown[];
  readonly test: PairedTest;
  /** How many of its runs were cut off. */
  readonly cut: number;
}

function comparisonTable(
  subject: readonly string[],
  comparisons: readonly PairedComparison[],
): ReportTable {
  const adjusted = holm(comparisons.map(({ test }) => test.p));
  const rows = comparisons.map(({ about, cut, test: { n, mean, low, high, effect, p } }, i) => [
    ...about,
    ...[n, mean, low, high, effect, p, adjusted[i], cut],
  ]);
  return { header: [...subject, ...TEST, 'cut off'], rows, size: rows.length };
}

const minus = (a: Float64Array, b: Float64Array): Float64Array => a.map((value, i) => value - b[i]);
