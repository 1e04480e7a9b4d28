import type { OperatorFunction } from 'rxjs';
import { fail, inRange, positive, suggest, trueOrFalse } from '../../base/errors.js';
import { checkOptions, nameList } from '../../base/options.js';
import { fold } from '../../streams/operators/fold.js';
import { refuseUncalled } from '../uncalled.js';
import { brief, faded, keptOver, NO_EVIDENCE, pooled, type Average } from './average.js';
import { cachedHeadCounts, sameHeadCounts, type HeadCounts } from './head-counts.js';

/** What an evaluation engine is given in each tick: how the team stands. */
export interface Results {
  /** In seconds. */
  readonly time: number;
  /** The strategy that the team plays. */
  readonly strategy: string;
  /** The policy of each member since the last results. */
  readonly policies: readonly string[];
  /** The total reward so far of each policy that the team can hand out. */
  readonly earned: Readonly<Record<string, number>>;
}

/** A policy's reward for each member and second, with its standard error. */
export interface Score {
  readonly mean: number;
  readonly error: number;
}

/** One member should give up the policy `from` for `to`. */
export interface Advice {
  readonly from: string;
  readonly to: string;
  /** Why, in words. */
  readonly reason: string;
}

/** What an evaluation engine gives: a score for each policy, and perhaps a change to make. */
export interface Evaluation {
  /** The policies that have been tried for long enough. */
  readonly scores: Readonly<Record<string, Score>>;
  /** The change that it recommends now, if any. */
  readonly advice: Advice | null;
}

/** How quickly `evaluate()` forgets, and how sure it must be to advise. */
export interface EvaluateOptions {
  /** Seconds in which a result loses half its weight. The default is 30. */
  halfLife?: number;
  /** How many standard errors better a policy must be, to be advised. The default is 3. */
  margin?: number;
  /** Seconds to watch a line-up before advising a change. The default is a third of `halfLife`. */
  patience?: number;
  /** Whether to try out the policies that have no recent score. The default is false. */
  explore?: boolean;
  /** Policies whose last holder is never given another. */
  keep?: readonly string[];
  /** Whether scores start afresh with each strategy. The default is true. */
  afresh?: boolean;
}

/** A policy's reward for each member and second, as a mean that forgets. */
interface RewardRate extends Average {
  /** The weighted sum of squared deviations, and the number of results in it. */
  readonly squares: number;
  readonly count: number;
}

interface EvaluationState extends Evaluation {
  readonly last: Results | null;
  /** When the line-up last changed. */
  readonly since: number;
  readonly tallies: Readonly<Record<string, RewardRate | undefined>>;
}

const UNTRIED: RewardRate = { ...NO_EVIDENCE, squares: 0, count: 0 };
/** Fewer results than this give no error to trust. */
const MIN_COUNT = 4.5;
/** A policy is tried again when its evidence has faded to this share of a trial's. */
const FORGOTTEN = 1 / 16;

/**
 * The evaluation engine: results in, scores and advice out. It scores each policy within the
 * present strategy, and advises replacing the worst with one that is clearly better.
 *
 * @example team('red', { members, strategies, evaluation: evaluate({ halfLife: 20 }) })
 */
export function evaluate(options: EvaluateOptions = {}): OperatorFunction<Results, Evaluation> {
  refuseUncalled(options, 'evaluate', 'evaluate()');
  checkOptions(options, 'evaluate()', {
    halfLife: positive,
    margin: (value, what) => inRange(value, what, 0),
    patience: (value, what) => inRange(value, what, 0),
    explore: trueOrFalse,
    keep: nameList,
    afresh: trueOrFalse,
  });
  const { halfLife = 30, margin = 3, explore = false, keep = [] } = options;
  const { patience = halfLife / 3, afresh = true } = options;
  const countHeads = cachedHeadCounts();

  function advise(
    { policies, earned }: Results,
    { scores, tallies }: EvaluationState,
  ): Advice | null {
    let from: string | undefined;
    const held = countHeads(policies);
    for (const [policy, holders] of held) {
      if (keep.includes(policy) && holders === 1) continue;
      if (!(policy in scores)) return null;
      if (from === undefined || scores[policy].mean < scores[from].mean) from = policy;
    }
    if (from === undefined) return null;
    const worst = scores[from];
    const [to] = Object.keys(scores)
      .filter((policy) => lead(scores[policy], worst, margin) > 0)
      .sort((a, b) => scores[b].mean - scores[a].mean);
    if (to !== undefined)
      return { from, to, reason: `${to} scores ${told(scores[to])}, and ${from} ${told(worst)}` };
    const untried = (policy: string): boolean =>
      !held.has(policy) && (tallies[policy]?.weight ?? 0) <= FORGOTTEN * patience;
    const trial = explore ? Object.keys(earned).find(untried) : undefined;
    if (trial === undefined) return null;
    return { from, to: trial, reason: `${trial} has no recent score, and ${from} scores lowest` };
  }

  const initial: EvaluationState = { scores: {}, advice: null, last: null, since: 0, tallies: {} };
  return fold('evaluation', initial, (state, now: Results): EvaluationState => {
    const { last } = state;
    if (!last) {
      const names = Object.keys(now.earned);
      for (const policy of keep)
        if (!names.includes(policy))
          fail(`evaluate() cannot keep the policy "${policy}". ${suggest(policy, names)}`);
      return { ...initial, last: now, since: now.time };
    }
    if (now.time <= last.time) return state;
    const held = countHeads(now.policies);
    const switched = now.strategy !== last.strategy;
    const changed = switched || !sameHeadCounts(held, countHeads(last.policies));
    const tallies = updated(switched && afresh ? {} : state.tallies, last, now, held, halfLife);
    const since = changed ? last.time : state.since;
    const next = { scores: scoresOf(tallies), advice: null, last: now, since, tallies };
    return now.time - since < patience ? next : { ...next, advice: advise(now, next) };
  });
}

/** Each policy's mean and variance after new results, by West's weighted form of Welford's method. */
function updated(
  before: EvaluationState['tallies'],
  last: Results,
  now: Results,
  held: HeadCounts,
  halfLife: number,
): EvaluationState['tallies'] {
  const seconds = now.time - last.time;
  const kept = keptOver(seconds, halfLife);
  const tallies: Record<string, RewardRate> = {};
  for (const policy in now.earned) {
    const gain = now.earned[policy] - (last.earned[policy] ?? 0);
    // A member may be lost in the very tick of its reward.
    const weight = (held.get(policy) ?? +(gain !== 0)) * seconds;
    const old = before[policy] ?? UNTRIED;
    if (weight === 0) {
      if (old !== UNTRIED) tallies[policy] = { ...old, weight: old.weight * kept };
      continue;
    }
    const rate = gain / weight;
    const { mean, weight: total } = pooled(faded(old, kept), { mean: rate, weight });
    const squares = old.squares * kept + weight * (rate - old.mean) * (rate - mean);
    tallies[policy] = { mean, weight: total, squares, count: old.count * kept + 1 };
  }
  return tallies;
}

function scoresOf(tallies: EvaluationState['tallies']): Record<string, Score> {
  const scores: Record<string, Score> = {};
  for (const policy in tallies) {
    const { mean, weight, squares, count } = tallies[policy] as RewardRate;
    if (count >= MIN_COUNT && weight > 1e-9)
      scores[policy] = { mean, error: Math.sqrt(Math.max(0, squares) / (count - 1) / weight) };
  }
  return scores;
}

/** How far `a` is ahead of `b`, beyond `margin` standard errors and the noise of rounding. */
const lead = (a: Score, b: Score, margin: number): number =>
  a.mean -
  b.mean -
  margin * Math.sqrt(a.error * a.error + b.error * b.error) -
  1e-9 * Math.abs(b.mean);

const told = ({ mean, error }: Score): string => `${brief(mean)} ± ${brief(error)}`;
