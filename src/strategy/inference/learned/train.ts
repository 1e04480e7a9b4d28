import { fail } from '../../../base/errors.js';
import { log } from '../../../base/math.js';
import { Random } from '../../../base/random.js';
import { quantile } from '../../../base/statistics/quantile.js';
import { UNKNOWN } from '../library.js';
import { Accountant, MAX_ROLES } from './account.js';
import { fitDiscriminants, type Discriminant } from './discriminant.js';
import { encodingOf, type Encoding } from './encoding.js';
import { renumbered, type Episode } from './episodes.js';
import { Casting } from './find-roles.js';
import { growForest, type Tree } from './forest.js';
import { lessonOf, type Lesson } from './lesson.js';
import { fitAlarms, freeFit, signsOf, type Alarm } from './novelty.js';
import { doubtAfter, expertsOf, fitPool, heededMore, pooled } from './pool.js';
import { FOREST, LINEAR, PRIOR, ROLES } from './pool.js';
import { rankOn, rounded, thinned, valueAt } from './quantiles.js';
import { commonest } from './reading.js';
import { RoleTables } from './role-tables.js';
import { Summary } from './summary.js';
import { review, REVIEWS } from './switches.js';
import { Tokeniser } from './tokens.js';

/** What `learnMatcher` found in labelled tracks. It is plain data, of which only the names are for people. */
export interface LearnedLibrary {
  readonly version: 2;
  readonly strategies: readonly string[];
  /** For each role of each strategy, the `policy` label that its agents had, if any. */
  readonly policies: readonly (string | null)[];
  readonly priors: readonly number[];
  readonly encoding: Encoding;
  readonly counts: readonly (readonly number[])[];
  readonly mixture: readonly number[];
  readonly trees: readonly Tree[];
  readonly discriminants: readonly Discriminant[];
  readonly pool: readonly number[];
  readonly alarms: readonly Alarm[];
  /** The evidence that a switch must gain before it is believed. */
  readonly price: number;
  /** The share of each belief that is spread evenly. A library of many matches has none. */
  readonly doubt?: number;
}

/** The log probabilities that an episode got at one moment, from parts that never saw its match. */
export interface HeldOut {
  readonly elapsed: number;
  readonly logs: readonly number[];
}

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
/** The margin is wider by this, over the number of matches, since few say little of the tail. */
const DOUBT = 8;
/** A team's held-out scores come from four fifths of the matches, and the tables of all are a little surer. */
const FULLER = 1.1;
/** A price that no challenger can pay, and that leaves the sums their digits. */
const PROHIBITIVE = 1e9;

export const stageOf = ({ progress }: Encoding, seen: number): number =>
  Math.sqrt(rankOn(progress, seen));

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
  const summary = new Summary(encoding, tokeniser);
  const lessons = episodes.map((episode) =>
    lessonOf(episode, encoding, tokeniser, summary, random),
  );
  const labels = episodes.map(({ strategy }) => strategies.indexOf(strategy));
  const matches = renumbered(episodes);
  const support = strategies.map((_, s) => new Set(matches.filter((_, l) => labels[l] === s)).size);
  const total = support.reduce((sum, count) => sum + count + 1, 0);
  const priors = support.map((count) => (count + 1) / total);

  const tables = new RoleTables(
    tokeniser,
    strategies.length,
    Math.min(encoding.reading.size, MAX_ROLES),
  );
  const casting = new Casting(tables, lessons, labels, matches);
  const accountant = new Accountant(tables);
  // Reviews are costly for large teams, and a sample of matches gives the quantile.
  const contested = new Set(thinned([...lessons.keys()], tables.size > 8 ? 50 : 400));
  const rehearsals: Rehearsal[] = [];
  casting.holdOut((l) => {
    rehearsals[l] = rehearse(lessons[l], encoding, tables, accountant, contested.has(l));
  });

  const moments = lessons.flatMap((lesson, l) =>
    lesson.moments.map((moment, m) => ({ ...moment, ...rehearsals[l].moments[m], l })),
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
  const fitted = fitPool(fair, [PRIOR, ROLES, FOREST, LINEAR], lessons.length);
  const pool = tables.size > 1 ? heededMore(fitted, ROLES, FULLER) : fitted;
  const judged = moments.map(({ l, elapsed }, i) => ({
    l,
    elapsed,
    logs: pooled(pool, opinions[i]),
  }));
  const heldOut = lessons.map((): HeldOut[] => []);
  for (const moment of judged) heldOut[moment.l].push(moment);
  const trials = moments.map(({ scores, free, seen, l }, i) => ({
    stage: stages[i],
    signs: signsOf(judged[i].logs, forest.heldOut[i], scores, free, seen),
    loss: -judged[i].logs[labels[l]],
    blind: -log(priors[labels[l]]),
  }));
  const gains = [...contested].map((l) => rehearsals[l].gain);
  const doubt = doubtAfter(new Set(matches).size, strategies.length);
  const library: LearnedLibrary = {
    version: 2,
    strategies,
    policies: policiesOf(lessons, casting.roles, tables.roles),
    priors,
    encoding,
    counts: tables.save(),
    mixture: tables.mixture,
    trees: forest.trees,
    discriminants: linear.discriminants,
    pool,
    alarms: fitAlarms(
      fair.length > 0 ? trials.filter((_, i) => isFair(opinions[i].label)) : trials,
      lessons.length / strategies.length,
    ),
    price: priceOf(gains, encoding),
    ...(doubt > 0 && { doubt }),
  };
  const linearOnly = (): LearnedLibrary => ({
    ...library,
    pool: fitPool(fair, [PRIOR, LINEAR], lessons.length),
    price: PROHIBITIVE,
  });
  return { library, heldOut, linearOnly };
}

/** Sightings repeat one another, so even the least price grows with the root of their usual number. */
function priceOf(gains: readonly number[], { progress }: Encoding): number {
  const passed = (MARGIN + DOUBT / gains.length) * quantile(gains, 1 - FALSE_SWITCHES);
  return rounded(Math.max(passed, 2 * Math.sqrt(valueAt(progress, 0.5))));
}

interface Rehearsal {
  readonly moments: { scores: number[]; free: number }[];
  /** The most that any challenger gained. */
  readonly gain: number;
}

/** Plays a lesson to the role tables, as the matcher would. */
function rehearse(
  { tokens, ticks, slots, agents, moments }: Lesson,
  { clock, horizon }: Encoding,
  tables: RoleTables,
  accountant: Accountant,
  contested: boolean,
): Rehearsal {
  let accounts = [accountant.open(0, [])];
  const scored: Rehearsal['moments'] = [];
  let [gain, reviewed, met] = [0, 0, 0];
  for (const [i, tick] of ticks.entries()) {
    if (contested && tick - reviewed >= horizon / REVIEWS) {
      const result = review(accounts, accountant, (reviewed = tick), PROHIBITIVE, []);
      [accounts, gain] = [result.accounts, Math.max(gain, result.gain + PROHIBITIVE)];
    }
    const fresh = agents[i] === met;
    if (fresh) met++;
    tables.weigh(tokens, i);
    for (const account of accounts)
      accountant.enter(account, slots[i], fresh, rankOn(clock, tick - account.since));
    while (moments[scored.length]?.seen === i + 1)
      scored.push({ scores: accountant.scores(accounts[0]), free: freeFit(accounts[0]) });
  }
  return { moments: scored, gain };
}

function policiesOf(
  lessons: readonly Lesson[],
  roles: readonly number[][],
  count: number,
): (string | null)[] {
  const labels = Array.from({ length: count }, (): (string | undefined)[] => []);
  for (const [l, { policies }] of lessons.entries())
    for (const [agent, policy] of policies.entries()) labels[roles[l][agent]].push(policy);
  return labels.map((own) => commonest(own, (policy) => policy, 1)[0] ?? null);
}
