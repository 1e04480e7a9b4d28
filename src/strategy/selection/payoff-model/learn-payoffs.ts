import type { OperatorFunction } from 'rxjs';
import { fail, inRange, whole } from '../../../base/errors.js';
import { finite } from '../../../base/finite.js';
import { callable, checkOptions } from '../../../base/options.js';
import { Random } from '../../../base/random.js';
import type { AgentData } from '../../../world/agent.js';
import type { Decision } from '../decision.js';
import type { Situation } from '../situation.js';
import { Explorer } from './explorer.js';
import { renaming, type Features } from './inputs.js';
import { PayoffModel } from './payoff-model.js';
import { Trainer, type Trajectory } from './trainer.js';

/** One match to learn from. */
export interface Practice {
  /** The `selection` of the team that learns. It tries things out, and notes what it did. */
  readonly selection: OperatorFunction<Situation, Decision>;
  /** A seed for this match. */
  readonly seed: string;
  /** How many matches came before this one. */
  readonly match: number;
  /** The model so far, with which to make an opponent. It is missing in the first matches. */
  readonly payoffs: PayoffModel | undefined;
}

/** How long `learnPayoffs()` practises, and what its network reads. */
export interface LearnPayoffsOptions<A = AgentData> {
  /** How many matches to play. The default is 2,000. */
  matches?: number;
  /** What else the payoff depends on, such as where the team's own agents are. */
  features?: Features<A>;
  /**
   * For a game that is the same in a mirror: the name that each policy, state and feature has there.
   * Each match then teaches twice.
   */
  mirror?: (name: string) => string;
  /** The least seconds between decisions. The default is 0. */
  every?: number;
  /** The size of the network's hidden layer. The default is 32. */
  width?: number;
  /** Fixes the seeds of the matches and the first weights. The default is `payoffs`. */
  seed?: string | number;
}

/** The matches are played in this many rounds, with a spell of fitting after each. */
const ROUNDS = 100;
/** How often a match is studied, on average. */
const PASSES = 10;
const LEARNING_RATE = 0.006;
/** The chance at each decision of trying a strategy at random. */
const EXPLORATION = 0.035;
/** The oldest matches are forgotten beyond this many decisions, which take about 800 MB at 40 inputs each. */
const MAX_DECISIONS = 2_000_000;

/**
 * Learns payoffs from simulated matches, for `select`. `play` runs one match in which a team has
 * the given `selection`, and returns that team's result. The model reads the belief about each
 * opponent's policy, so it holds for line-ups that have no name, and that it never met.
 *
 * @example
 * const payoffs = learnPayoffs(({ selection, seed }) => run(game(selection), { seed }).finish().metrics.won);
 */
export function learnPayoffs<A = AgentData>(
  play: (practice: Practice) => number,
  options: LearnPayoffsOptions<A> = {},
): PayoffModel {
  callable(play, 'The first argument of learnPayoffs()');
  const {
    matches = 2000,
    features,
    mirror,
    every = 0,
    width = 32,
    seed = 'payoffs',
  } = checkOptions(options, 'learnPayoffs()', {
    matches: (value, what) => whole(value, what, 1, 1e8),
    features: callable,
    mirror: callable,
    every: (value, what) => inRange(value, what, 0, 1e9),
    width: (value, what) => whole(value, what, 1, 1024),
    seed: undefined,
  });
  const random = new Random(seed, 'learnPayoffs');
  const trainer = new Trainer(width, random);
  const rename = mirror && renaming(mirror);
  const played: (Trajectory & { result: number })[] = [];
  const batch = Math.max(8, Math.ceil(matches / 2000));
  const round = Math.max(batch, Math.ceil(matches / ROUNDS));
  let [low, high, decisions] = [Infinity, -Infinity, 0];
  let payoffs: PayoffModel | undefined;

  for (let match = 0; match < matches;) {
    for (const end = Math.min(matches, match + round); match < end; match++) {
      // Early on the model knows nothing, and so the team tries more.
      const exploration = Math.max(EXPLORATION, 1 - match / Math.min(matches / 10, 2000));
      const explorer = new Explorer(trainer, random, { features, every, exploration });
      const given = play({
        selection: explorer.selection,
        seed: `${seed}-${match}`,
        match,
        payoffs,
      });
      const result = finite(given, `The result of match ${match} in learnPayoffs()`);
      const trajectory = explorer.trajectory();
      if (trajectory.chosen.length === 0)
        fail(
          `No team decided anything in match ${match} of learnPayoffs(). Give one team its "selection", and finish the run.`,
        );
      [low, high] = [Math.min(low, result), Math.max(high, result)];
      for (const each of rename
        ? [trajectory, trainer.mirrored(trajectory, rename)]
        : [trajectory]) {
        played.push({ ...each, result });
        decisions += each.chosen.length;
      }
    }
    while (decisions > MAX_DECISIONS && played.length > batch)
      decisions -= (played.shift() as Trajectory).chosen.length;
    const rate = LEARNING_RATE * (1.02 - match / matches);
    for (let studied = 1; studied <= PASSES * round; studied++) {
      const trajectory = played[random.int(played.length)];
      trainer.accumulate(trajectory, high > low ? (trajectory.result - low) / (high - low) : 0.5);
      if (studied % batch === 0) trainer.step(rate);
    }
    payoffs = new PayoffModel({ range: [low, high], every, ...trainer.weights() }, features);
  }
  return payoffs as PayoffModel;
}
