/** Switches, by a beam search over the time of the last one. */
import { indexOfMax } from '../../../../base/lists.js';
import type { Hypothesis, RoleScorer } from './role-scorer.js';

/** How many times of switching are tried within the horizon of a match. */
export const SWITCH_TRIALS = 32;
/** This many of the newest challengers are kept, and as many of the best. */
const KEPT = 3;

/**
 * Ranks the hypotheses by their evidence, and adds a challenger: that the team switched at `tick`.
 * It starts `penalty` behind the leader. The leader comes first. `gain` is how far the best challenger was ahead of it.
 */
export function trySwitch(
  hypotheses: readonly Hypothesis[],
  scorer: RoleScorer,
  tick: number,
  penalty: number,
  sums: number[],
): { hypotheses: Hypothesis[]; gain: number } {
  const scores = hypotheses.map((hypothesis) => scorer.scores(hypothesis));
  // A switch is to another strategy. A fresh start of the same one would only excuse odd timing.
  const totals = hypotheses.map(({ base, after }, a) =>
    a > 0 && indexOfMax(scores[a]) === after ? -Infinity : base + Math.max(...scores[a]),
  );
  const ranked = [...hypotheses.keys()].sort((a, b) => totals[b] - totals[a] || 0);
  const [leader, ...others] = ranked.map((a) => hypotheses[a]);
  const newest = others.toSorted((a, b) => b.since - a.since).slice(0, KEPT - 1);
  const best = others.filter((hypothesis) => !newest.includes(hypothesis)).slice(0, KEPT);
  const challenger = scorer.open(
    tick,
    sums,
    totals[ranked[0]] - penalty,
    indexOfMax(scores[ranked[0]]),
  );
  return {
    hypotheses: [leader, ...best, ...newest, challenger],
    gain: Math.max(...totals.slice(1)) - totals[0],
  };
}
