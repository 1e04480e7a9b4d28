import type { OperatorFunction } from 'rxjs';
import { fail, inRange, positive, trueOrFalse } from '../../base/errors.js';
import { mapValues } from '../../base/map-values.js';
import { checkOptions } from '../../base/options.js';
import { fold } from '../../streams/operators/fold.js';
import { brief, NO_EVIDENCE } from '../evaluation/average.js';
import { UNKNOWN } from '../inference/belief.js';
import { sharesOf } from '../strategies.js';
import { refuseUncalled } from '../uncalled.js';
import type { Decision } from './decision.js';
import { borrowed, experience, INEXPERIENCE, type Experience } from './experience.js';
import { describeLineup, lineupIn, meanChances } from './lineup.js';
import { PayoffModel } from './payoff-model/payoff-model.js';
import {
  checkNames,
  checkSpelling,
  estimated,
  expectation,
  readPayoffs,
  spreadOf,
  type LearnedPayoffs,
  type PayoffEstimate,
  type PayoffTable,
} from './payoffs.js';
import { playbookOf, type Chances, type Situation } from './situation.js';

/** Where `select()` gets its payoffs, and how readily it switches. */
export interface SelectOptions {
  /**
   * A table, a model from `learnPayoffs()`, or a function such as `rollouts()` makes. Without it,
   * payoffs are learned.
   */
  payoffs?: PayoffTable | PayoffModel | PayoffEstimate;
  /** The payoff that a strategy loses for each point by which its policies score below 0. The default is 0. */
  heed?: number;
  /** The gain that a switch must promise. The default is a twentieth of the payoffs' range. */
  switchCost?: number;
  /** The least seconds between decisions. The default is 0, or for a function, 1. */
  every?: number;
  /** Whether to learn from the scores of the team and its rivals. By default, if no payoffs are given. */
  learn?: boolean;
  /** Whether to try strategies of which little is known. By default, if no payoffs are given. */
  explore?: boolean;
  /** The seconds of play that a given payoff is worth, and that a trial lasts. The default is 10. */
  trust?: number;
  /** Seconds in which what was learned loses half its weight. The default is 300. */
  halfLife?: number;
}

interface SelectionState extends Decision, Experience {
  readonly learned: LearnedPayoffs;
  /** When it last decided. */
  readonly decided: number | null;
}

type Reply = Pick<Decision, 'choice' | 'from' | 'to' | 'reason'>;

/**
 * The selection engine: situations in, decisions out. It switches to the strategy with the highest
 * expected payoff, if that gains more than a switch costs. Otherwise it takes evaluation's advice,
 * or a policy from a rival that does better, or ignores what it has seen.
 *
 * @example select({ payoffs: { rock: { rock: 0, paper: -1 }, paper: { rock: 1, paper: 0 } } })
 */
export function select(options: SelectOptions = {}): OperatorFunction<Situation, Decision> {
  refuseUncalled(options, 'select', 'select({ payoffs })');
  checkOptions(options, 'select()', {
    payoffs: undefined,
    heed: (value, what) => inRange(value, what, 0, 1e300),
    switchCost: (value, what) => inRange(value, what, 0),
    every: (value, what) => inRange(value, what, 0),
    learn: trueOrFalse,
    explore: trueOrFalse,
    trust: positive,
    halfLife: positive,
  });
  const { payoffs, heed = 0, switchCost, trust = 10, halfLife = 300 } = options;
  const model = payoffs instanceof PayoffModel ? payoffs : undefined;
  const estimate = typeof payoffs === 'function' ? payoffs : undefined;
  const { every = model?.weights.every ?? (estimate ? 1 : 0), explore = !payoffs } = options;
  const { learn = explore || !payoffs } = options;
  if (!learn && options.explore)
    fail(
      'select() cannot explore unless it learns: its first trial would never end. Leave out one of them.',
    );
  if (model && learn)
    fail(
      'select() cannot add to what a payoff model has learned. Leave out "learn" and "explore".',
    );
  const tabled = payoffs !== undefined && payoffs !== null && !model && !estimate;
  const table = tabled ? readPayoffs(payoffs as PayoffTable) : {};

  function decide(state: SelectionState, situation: Situation): SelectionState {
    const { time, strategy, advice } = situation;
    const mine = situation.strategies ?? Object.keys(model ? playbookOf(situation) : table);
    const belief = beliefIn(situation);
    const known = learn ? experience(state, situation, belief, halfLife) : state;
    const stay = { choice: 'ignore', from: strategy, to: strategy } as const;
    if (state.decided !== null && time - state.decided < every * (1 - 1e-9))
      return { ...state, ...known, ...stay };
    if (state.decided === null && tabled) {
      if (!learn) checkNames(table, mine, Object.keys(belief));
      checkSpelling(table, mine, Object.keys(belief));
    }
    // A model has weighed the belief already, so each of its rows is one cell.
    const given = model
      ? mapValues(model.expected(situation), (value) => ({ [UNKNOWN]: value }))
      : estimate
        ? estimated(estimate, situation, mine, belief)
        : table;
    const expected: Record<string, number> = {};
    for (const name of mine) {
      const value = expectation(given[name], known.learned[name], belief, trust);
      if (value !== undefined)
        expected[name] = heed > 0 ? value - heed * shortfall(name, situation) : value;
    }
    const cost = switchCost ?? spreadOf(given, known.learned) / 20;
    const tried = explore ? trial(known.learned, strategy, mine, belief, trust) : undefined;
    const reply = tried ?? bestOf(expected, strategy, belief, cost, model && lineupIn(situation));
    const change =
      reply.choice === 'ignore' &&
      (advice ?? (learn && borrowed(known, situation, { mine, cost, trust })));
    const verdict = change ? { choice: 'adapt' as const, ...change } : reply;
    const pace = verdict.choice === 'ignore' ? known.pace : NO_EVIDENCE;
    return { ...known, ...verdict, pace, expected, decided: time };
  }

  const undecided = { choice: 'ignore', from: '', to: '', reason: '', decided: null } as const;
  return fold<Situation, SelectionState>('selection', { ...INEXPERIENCE, ...undecided }, decide);
}

/** The chance that a rival, drawn at random, plays each strategy. */
function beliefIn({ rivals = {} }: Situation): Chances {
  const all = Object.values(rivals);
  if (all.length <= 1) return all[0]?.belief ?? { [UNKNOWN]: 1 };
  return meanChances(all.map(({ belief }) => belief));
}

/** How far below 0 the members of a strategy would score, beyond a standard error. */
function shortfall(strategy: string, situation: Situation): number {
  let total = 0;
  for (const [policy, share] of sharesOf(playbookOf(situation)[strategy])) {
    const { mean = 0, error = 0 } = situation.scores?.[policy] ?? {};
    total += share * Math.max(0, -mean - error);
  }
  return total;
}

/** The best reply, if it gains more than `cost`. `lineup` is given if the payoffs rest on it. */
function bestOf(
  expected: Chances,
  from: string,
  belief: Chances,
  cost: number,
  lineup?: Chances,
): Reply {
  const likeliest = highest(belief) as string;
  const to = highest(expected) ?? from;
  const gain = expected[to] - (expected[from] ?? Infinity);
  if (!(gain > cost)) {
    const verdict = gain > 0 ? 'no switch would repay its cost' : `${from} is the best reply`;
    const sure = belief[likeliest] > 0.5 && likeliest !== UNKNOWN;
    const reason = `${sure ? `it looks like ${likeliest}` : 'the opposition is unknown'}, and ${verdict}`;
    return { choice: 'ignore', from, to: from, reason };
  }
  const unnamed = lineup && likeliest === UNKNOWN && describeLineup(lineup);
  const odds = unnamed
    ? `it looks like ${unnamed}`
    : `${likeliest} is likeliest (${Math.round(100 * belief[likeliest])}%)`;
  const reason = `${odds}; ${to} should get ${brief(expected[to])}, and ${from} ${brief(expected[from])}`;
  return { choice: to === likeliest || belief[to] >= 0.5 ? 'adopt' : 'counter', from, to, reason };
}

/** Finishes the present strategy's trial, or starts that of one with little evidence behind it. */
function trial(
  learned: LearnedPayoffs,
  from: string,
  mine: readonly string[],
  belief: Chances,
  trust: number,
): Reply | undefined {
  const evidence = (name: string): number =>
    Object.entries(belief).reduce(
      (sum, [theirs, chance]) => sum + chance * (learned[name]?.[theirs]?.weight ?? 0),
      0,
    );
  if (evidence(from) < trust)
    return { choice: 'ignore', from, to: from, reason: `${from} is on trial` };
  const to = mine.find((name) => evidence(name) < trust / 4);
  if (to === undefined) return undefined;
  return {
    choice: 'counter',
    from,
    to,
    reason: `little is known of ${to} against this opposition`,
  };
}

/** The name with the greatest value, and of several the first. */
function highest(values: Chances): string | undefined {
  let best: string | undefined;
  for (const name in values) if (best === undefined || values[name] > values[best]) best = name;
  return best;
}
