/**
 * Switches, by a beam search over the time of the last one. A team may start its new strategy from
 * the opening, as with a set play. Or it may join it at the phase that the match has reached, since
 * an opening such as a run-up is not played twice. Each of the two ways has a beam and a penalty.
 */
import { indexOfMax } from '../../../../base/lists.js';
import type { Hypothesis, RoleScorer } from './role-scorer.js';

/** How many times of switching are tried within the horizon of a match. */
export const SWITCH_TRIALS = 32;
/** For starting and for joining: how many of the newest challengers are kept, and of the best. */
const BEAMS = [
  { newest: 2, best: 3 },
  { newest: 1, best: 1 },
];

const wayOf = ({ joined }: Hypothesis): number => +(joined !== undefined);

/**
 * Ranks the hypotheses by their evidence, and adds a challenger for each way: that the team switched
 * at `tick`. It starts behind the leader by that way's entry in `penalties`. The leader comes first.
 * `gains` has, for each way, how far its best challenger was ahead of the leader.
 */
export function trySwitch(
  hypotheses: readonly Hypothesis[],
  scorer: RoleScorer,
  tick: number,
  penalties: readonly number[],
  sums: readonly number[],
): { hypotheses: Hypothesis[]; gains: number[] } {
  const scores = hypotheses.map((hypothesis) => scorer.scores(hypothesis));
  // A switch is to another strategy. A fresh start of the same one would only excuse odd timing.
  const totals = hypotheses.map(({ base, after }, a) =>
    a > 0 && indexOfMax(scores[a]) === after ? -Infinity : base + Math.max(...scores[a]),
  );
  const ranked = [...hypotheses.keys()].sort((a, b) => totals[b] - totals[a] || 0);
  const [leader, ...others] = ranked.map((a) => hypotheses[a]);
  const { origin = leader.since, seen = 0, fit = 0 } = leader.joined ?? {};
  const joined = { origin, seen: seen + leader.seen, fit: fit + Math.max(...scores[ranked[0]]) };
  const beams = penalties.map((penalty, way) => {
    const own = others.filter((hypothesis) => wayOf(hypothesis) === way);
    const newest = own.toSorted((a, b) => b.since - a.since).slice(0, BEAMS[way].newest);
    const best = own.filter((hypothesis) => !newest.includes(hypothesis)).slice(0, BEAMS[way].best);
    const base = totals[ranked[0]] - penalty;
    const challenger = scorer.open(tick, [...sums], base, indexOfMax(scores[ranked[0]]));
    return [...best, ...newest, way === 0 ? challenger : { ...challenger, joined }];
  });
  const gains = penalties.map(
    (_, way) =>
      Math.max(...totals.filter((_, a) => a > 0 && wayOf(hypotheses[a]) === way)) - totals[0],
  );
  return { hypotheses: [leader, ...beams.flat()], gains };
}
