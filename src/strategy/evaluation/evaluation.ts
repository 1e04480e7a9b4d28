import type { OperatorFunction } from 'rxjs';
import { checkKeys, fail, inRange, positive, suggest, trueOrFalse } from '../../base/errors.js';
import { nameList } from '../../base/options.js';
import { fold } from '../../streams/operators/fold.js';
import { brief, faded, keptOver, NO_EVIDENCE, pooled, type Average } from './average.js';

/** How a team stands. */
export interface Results {
  /** In seconds. */
  readonly time: number;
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
  readonly reason: string;
}

export interface Evaluation {
  /** The policies that have been tried for long enough. */
  readonly scores: Readonly<Record<string, Score>>;
  readonly advice: Advice | null;
}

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

interface Tally extends Average {
  /** The weighted sum of squared deviations, and the number of results in it. */
  readonly squares: number;
  readonly count: number;
}

interface Ledger extends Evaluation {
  readonly last: Results | null;
  /** When the line-up last changed. */
  readonly since: number;
  readonly tallies: Readonly<Record<string, Tally | undefined>>;
}

const UNTRIED: Tally = { ...NO_EVIDENCE, squares: 0, count: 0 };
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
  checkKeys(options, ['halfLife', 'margin', 'patience', 'explore', 'keep', 'afresh'], 'evaluate()');
  const { halfLife = 30, margin = 3, explore = false, keep = [] } = options;
  const { patience = halfLife / 3, afresh = true } = options;
  positive(halfLife, 'The half-life of evaluate()');
  inRange(margin, 'The margin of evaluate()', 0);
  inRange(patience, 'The patience of evaluate()', 0);
  trueOrFalse(explore, '"explore" of evaluate()');
  trueOrFalse(afresh, '"afresh" of evaluate()');
  nameList(keep, '"keep" of evaluate()');

  function advise({ policies, earned }: Results, { scores, tallies }: Ledger): Advice | null {
    let from: string | undefined;
    const held = census(policies);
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

  const initial: Ledger = { scores: {}, advice: null, last: null, since: 0, tallies: {} };
  return fold('evaluation', initial, (ledger, now: Results): Ledger => {
    const { last } = ledger;
    if (!last) {
      const names = Object.keys(now.earned);
      for (const policy of keep)
        if (!names.includes(policy))
          fail(`evaluate() cannot keep the policy "${policy}". ${suggest(policy, names)}`);
      return { ...initial, last: now, since: now.time };
    }
    if (now.time <= last.time) return ledger;
    const switched = now.strategy !== last.strategy;
    const changed = switched || !sameLineUp(now.policies, last.policies);
    const tallies = count(switched && afresh ? {} : ledger.tallies, last, now, halfLife);
    const since = changed ? last.time : ledger.since;
    const next = { scores: scoresOf(tallies), advice: null, last: now, since, tallies };
    return now.time - since < patience ? next : { ...next, advice: advise(now, next) };
  });
}

function count(
  before: Ledger['tallies'],
  last: Results,
  now: Results,
  halfLife: number,
): Ledger['tallies'] {
  const seconds = now.time - last.time;
  const kept = keptOver(seconds, halfLife);
  const held = census(now.policies);
  const tallies: Record<string, Tally> = {};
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

function scoresOf(tallies: Ledger['tallies']): Record<string, Score> {
  const scores: Record<string, Score> = {};
  for (const policy in tallies) {
    const { mean, weight, squares, count } = tallies[policy] as Tally;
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

const censuses = new WeakMap<object, Map<string, number>>();

/** How many hold each policy. A team's line-up is frozen, and so is counted only once. */
export function census(policies: readonly string[]): ReadonlyMap<string, number> {
  let counts = censuses.get(policies);
  if (counts) return counts;
  counts = new Map();
  for (const policy of policies) counts.set(policy, (counts.get(policy) ?? 0) + 1);
  if (Object.isFrozen(policies)) censuses.set(policies, counts);
  return counts;
}

/** Members who only swap roles leave the line-up as it was. */
function sameLineUp(a: readonly string[], b: readonly string[]): boolean {
  if (a === b) return true;
  const others = census(b);
  return (
    a.length === b.length && [...census(a)].every(([name, count]) => others.get(name) === count)
  );
}

const told = ({ mean, error }: Score): string => `${brief(mean)} ± ${brief(error)}`;
