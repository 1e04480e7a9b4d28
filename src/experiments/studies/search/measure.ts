import { sum } from '../../../base/lists.js';
import { estimate, Z } from '../../statistics/estimates.js';
import type { Matches, Pairing } from './matches.js';
import type { Measured } from './options.js';

/** A pairing, and the factor on its mean payoff. */
export type Term = readonly [pairing: Pairing, weight: number];

/** The sum of `terms`, by stratified sampling with about `runs` runs, on seeds of their own. */
export async function measure(
  matches: Matches,
  terms: readonly Term[],
  runs: number,
  label: string,
): Promise<Measured> {
  const used = terms.filter(([, weight]) => weight !== 0);
  const total = sum(used.map(([, weight]) => Math.abs(weight)));
  const counts = used.map(([, weight]) =>
    Math.max(2, Math.round((runs * Math.abs(weight)) / total)),
  );
  const payoffs = await matches.play(
    used.flatMap(([pairing], term) =>
      Array.from({ length: counts[term] }, (_, replication) => ({
        pairing,
        label: `${label}${term}`,
        replication,
      })),
    ),
  );
  let [mean, variance] = [0, 0];
  used.forEach(([, weight], term) => {
    const stratum = estimate(payoffs.splice(0, counts[term]));
    mean += weight * stratum.mean;
    variance += (weight * stratum.sd) ** 2 / stratum.n;
  });
  const reach = Z * Math.sqrt(variance);
  return { mean, low: mean - reach, high: mean + reach };
}
