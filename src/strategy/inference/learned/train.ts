/**
 * Trains the learned matcher: three classifiers, stacked by a logarithmic opinion pool.
 *
 * 1. `observation/` turns sightings into observations in standard units.
 * 2. `features/` turns those into tokens, and into running features of the match so far.
 * 3. `roles/` counts tokens by role, for a naive Bayes score of each strategy.
 * 4. `classifiers/` fits extremely randomised trees and linear discriminants to the features.
 * 5. The pool, the thresholds of novelty and the penalty for a switch are fitted to held-out
 * scores.
 */
import { fail } from '../../../base/errors.js';
import { log } from '../../../base/math.js';
import { Random } from '../../../base/random.js';
import { quantile } from '../../../base/statistics/quantile.js';
import { UNKNOWN } from '../belief.js';
import { growForest } from './classifiers/extra-trees.js';
import { fitDiscriminants } from './classifiers/linear-discriminant.js';
import { fitNoveltyThresholds, signsOf } from './classifiers/novelty.js';
import {
  doubtAfter,
  expertsOf,
  fitPool,
  FOREST,
  LINEAR,
  pooled,
  PRIOR,
  ROLES,
  withWeightScaled,
} from './classifiers/opinion-pool.js';
import { encodeEpisode, type EncodedEpisode } from './features/encoded-episode.js';
import { encodingOf, stageOf, type Encoding } from './features/encoding.js';
import { RunningFeatures } from './features/running-features.js';
import { Tokeniser } from './features/tokens.js';
import type { LearnedLibrary } from './learned-library.js';
import { rounded, thinned } from './numerics/compact.js';
import { rankOn, valueAt } from './numerics/quantile-grid.js';
import { renumbered, type Episode } from './observation/episodes.js';
import { commonest } from './observation/infer-schema.js';
import { RoleAssigner } from './roles/role-assigner.js';
import { ageOf, freeFit, MAX_LEARNED_ROLES, RoleScorer } from './roles/role-scorer.js';
import { RoleTables } from './roles/role-tables.js';
import { SWITCH_TRIALS, trySwitch } from './roles/switch-search.js';

/** The log probabilities that an episode got at one moment, from parts that never saw its match. */
export interface HeldOut {
  readonly elapsed: number;
  readonly logs: readonly number[];
}

/** A learned library, with what cross-validation and the choice of a matcher need of its training. */
export interface Training {
  readonly library: LearnedLibrary;
  /** For each episode, its moments. */
  readonly heldOut: readonly HeldOut[][];
  /** A library that heeds only the prior and the discriminant, and believes in no switch. */
  linearOnly(): LearnedLibrary;
}

const MAX_STRATEGIES = 200;
/** A switch must gain more than all but this share of held-out matches did, by a margin. */
const [FALSE_SWITCHES, MARGIN] = [0.02, 1.4];
/** The margin grows by this over the number of matches, since few matches say little of the tail. */
const DOUBT = 8;
/**
 * The role tables' weight is raised by this. Held-out scores come from four fifths of the matches,
 * and the tables of all are a little surer.
 */
const FULLER = 1.1;
/** A penalty that no switch can repay, yet small enough that sums keep their digits. */
const PROHIBITIVE = 1e9;
/** That penalty for both ways of switching. */
const UNPAYABLE = [PROHIBITIVE, PROHIBITIVE];

/** Learns a library from labelled episodes. The same episodes always give the same library. */
export function train(episodes: readonly Episode[]): Training {
  const strategies = [...new Set(episodes.map(({ strategy }) => strategy))].sort();
  if (strategies.length > MAX_STRATEGIES)
    fail(`The tracks have ${strategies.length} labels; the limit is ${MAX_STRATEGIES}. Join some.`);
  if (strategies.includes(UNKNOWN))
    fail(
      `The label "${UNKNOWN}" stands for none of the strategies. Rename it, or leave those matches out.`,
    );
  const random = new Random('learn');
  const encoding = encodingOf(episodes, random);
  const tokeniser = new Tokeniser(encoding.reading, encoding.vocabulary);
  const summary = new RunningFeatures(encoding, tokeniser);
  const encoded = episodes.map((episode) =>
    encodeEpisode(episode, encoding, tokeniser, summary, random),
  );
  const labels = episodes.map(({ strategy }) => strategies.indexOf(strategy));
  const matches = renumbered(episodes);
  const support = strategies.map((_, s) => new Set(matches.filter((_, l) => labels[l] === s)).size);
  const total = support.reduce((sum, count) => sum + count + 1, 0);
  const priors = support.map((count) => (count + 1) / total);

  const tables = new RoleTables(
    tokeniser,
    strategies.length,
    Math.min(encoding.reading.size, MAX_LEARNED_ROLES),
  );
  const assigner = new RoleAssigner(tables, encoded, labels, matches);
  const scorer = new RoleScorer(tables);
  // Trying switches is costly for large teams, and a sample of matches gives the quantile.
  const contested = new Set(thinned([...encoded.keys()], tables.size > 8 ? 50 : 400));
  const roleScores: RoleScores[] = [];
  assigner.holdOut((l) => {
    roleScores[l] = scoreRoles(encoded[l], encoding, tables, scorer, contested.has(l));
  });

  const moments = encoded.flatMap((episode, l) =>
    episode.moments.map((moment, m) => ({ ...moment, ...roleScores[l].moments[m], l })),
  );
  const stages = moments.map(({ seen }) => stageOf(encoding, seen));
  const examples = {
    features: moments.map(({ features }) => features),
    labels: moments.map(({ l }) => labels[l]),
    matches: moments.map(({ l }) => matches[l]),
    classes: strategies.length,
  };
  const forest = growForest(examples, summary.times, random);
  const linear = fitDiscriminants(examples, stages);
  const opinions = moments.map(({ scores, seen, l }, i) => ({
    stage: stages[i],
    experts: expertsOf(priors, scores, seen, forest.heldOut[i], linear.heldOut[i]),
    label: labels[l],
  }));
  // A strategy's only match cannot be recognised while it is held out.
  const isFair = (label: number): boolean => support[label] > 1;
  const fair = opinions.filter(({ label }) => isFair(label));
  const fitted = fitPool(fair, [PRIOR, ROLES, FOREST, LINEAR], encoded.length);
  const pool = tables.size > 1 ? withWeightScaled(fitted, ROLES, FULLER) : fitted;
  const judged = moments.map(({ l, elapsed }, i) => ({
    l,
    elapsed,
    logs: pooled(pool, opinions[i]),
  }));
  const heldOut = encoded.map((): HeldOut[] => []);
  for (const moment of judged) heldOut[moment.l].push(moment);
  const trials = moments.map(({ scores, free, seen, l }, i) => ({
    stage: stages[i],
    signs: signsOf(judged[i].logs, forest.heldOut[i], scores, free, seen),
    loss: -judged[i].logs[labels[l]],
    blind: -log(priors[labels[l]]),
  }));
  const [price, joining] = UNPAYABLE.map((_, way) =>
    switchPenaltyOf(
      [...contested].map((l) => roleScores[l].gains[way]),
      encoding,
    ),
  );
  const doubt = doubtAfter(new Set(matches).size, strategies.length);
  const library: LearnedLibrary = {
    version: 2,
    strategies,
    policies: policiesOf(encoded, assigner.roles, tables.roles),
    priors,
    encoding,
    counts: tables.save(),
    mixture: tables.mixture,
    trees: forest.trees,
    discriminants: linear.discriminants,
    pool,
    alarms: fitNoveltyThresholds(
      fair.length > 0 ? trials.filter((_, i) => isFair(opinions[i].label)) : trials,
      encoded.length / strategies.length,
    ),
    price,
    joining,
    ...(doubt > 0 && { doubt }),
  };
  const linearOnly = (): LearnedLibrary => ({
    ...library,
    pool: fitPool(fair, [PRIOR, LINEAR], encoded.length),
    price: PROHIBITIVE,
    joining: undefined,
  });
  return { library, heldOut, linearOnly };
}

/**
 * The evidence that a switch must gain: more than it did in nearly all held-out matches, which have
 * none. Sightings repeat one another, so even the least penalty grows with the root of their usual
 * number.
 */
function switchPenaltyOf(gains: readonly number[], { progress }: Encoding): number {
  const passed = (MARGIN + DOUBT / gains.length) * quantile(gains, 1 - FALSE_SWITCHES);
  return rounded(Math.max(passed, 2 * Math.sqrt(valueAt(progress, 0.5))));
}

/** What the role tables say of one held-out episode. */
interface RoleScores {
  readonly moments: { scores: number[]; free: number }[];
  /** For each way of switching, the most that any challenger gained. */
  readonly gains: number[];
}

/** Plays an episode to the role tables, as the matcher would. With `contested`, it also tries switches. */
function scoreRoles(
  { tokens, ticks, slots, agents, moments }: EncodedEpisode,
  { clock, horizon }: Encoding,
  tables: RoleTables,
  scorer: RoleScorer,
  contested: boolean,
): RoleScores {
  let hypotheses = [scorer.open(0, [])];
  const scored: RoleScores['moments'] = [];
  let [gains, reviewed, met] = [[0, 0], 0, 0];
  for (const [i, tick] of ticks.entries()) {
    if (contested && tick - reviewed >= horizon / SWITCH_TRIALS) {
      const result = trySwitch(hypotheses, scorer, (reviewed = tick), UNPAYABLE, []);
      hypotheses = result.hypotheses;
      gains = gains.map((gain, way) => Math.max(gain, result.gains[way] + PROHIBITIVE));
    }
    const fresh = agents[i] === met;
    if (fresh) met++;
    tables.weigh(tokens, i);
    for (const hypothesis of hypotheses)
      scorer.enter(hypothesis, slots[i], fresh, rankOn(clock, ageOf(hypothesis, tick)));
    while (moments[scored.length]?.seen === i + 1)
      scored.push({ scores: scorer.scores(hypotheses[0]), free: freeFit(hypotheses[0]) });
  }
  return { moments: scored, gains };
}

/** For each role, the commonest `policy` label of the agents that had it. */
function policiesOf(
  encoded: readonly EncodedEpisode[],
  roles: readonly number[][],
  count: number,
): (string | null)[] {
  const labels = Array.from({ length: count }, (): (string | undefined)[] => []);
  for (const [l, { policies }] of encoded.entries())
    for (const [agent, policy] of policies.entries()) labels[roles[l][agent]].push(policy);
  return labels.map((own) => commonest(own, (policy) => policy, 1)[0] ?? null);
}
