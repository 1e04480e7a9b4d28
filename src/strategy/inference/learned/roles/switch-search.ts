/** Switches, by a beam search over the time of the last one. */
import { indexOfMax } from '../../../../base/lists.js';
import type { Hypothesis, RoleScorer } from './role-scorer.js';

/** How many challengers start within the horizon of a match. */
export const SWITCH_TRIALS = 32;
/** This many of the newest challengers are kept, and as many of the best. */
const KEPT = 3;

/**
 * Ranks accounts by their evidence, and opens a challenger at `tick`, which starts `price` behind
 * the leader. The leader comes first. `gain` is how far the best challenger was ahead of it.
 */
export function trySwitch(
  accounts: readonly Hypothesis[],
  scorer: RoleScorer,
  tick: number,
  price: number,
  sums: number[],
): { accounts: Hypothesis[]; gain: number } {
  const scores = accounts.map((hypothesis) => scorer.scores(hypothesis));
  // A switch is to another strategy. A fresh start of the same one would only excuse odd timing.
  const totals = accounts.map(({ base, after }, a) =>
    a > 0 && indexOfMax(scores[a]) === after ? -Infinity : base + Math.max(...scores[a]),
  );
  const ranked = [...accounts.keys()].sort((a, b) => totals[b] - totals[a] || 0);
  const [leader, ...others] = ranked.map((a) => accounts[a]);
  const newest = others.toSorted((a, b) => b.since - a.since).slice(0, KEPT - 1);
  const best = others.filter((hypothesis) => !newest.includes(hypothesis)).slice(0, KEPT);
  const challenger = scorer.open(
    tick,
    sums,
    totals[ranked[0]] - price,
    indexOfMax(scores[ranked[0]]),
  );
  return {
    accounts: [leader, ...best, ...newest, challenger],
    gain: Math.max(...totals.slice(1)) - totals[0],
  };
}
