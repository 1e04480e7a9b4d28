import { fail, show, suggest, whole } from '../../../base/errors.js';
import { groupBy, groups } from '../../../base/groups.js';
import { average, sum } from '../../../base/lists.js';
import { log } from '../../../base/math.js';
import { callable, checkOptions } from '../../../base/options.js';
import { quantile } from '../../../base/statistics/quantile.js';
import { UNKNOWN, type Belief } from '../belief.js';
import { statesAt, type AnyMatcher } from '../matcher.js';
import { teamKey, type Frame, type LabelledRow } from '../sighting.js';
import { learnFrom } from './learn-matcher.js';
import { learnedMatcher } from './learned-matcher.js';
import { episodesOf, inOrder, renumbered, type Episode } from './observation/episodes.js';
import { givenRows } from './observation/given-rows.js';

/** When `crossValidate()` judges a match, and how it makes folds. */
export interface ValidationOptions {
  /** The ticks since a match's start at which to judge it. Its end is always judged. Default: a spread. */
  at?: readonly number[];
  /** How many parts the matches are split into. Default: the rows' own `fold`, or else 5. */
  folds?: number;
  /** Tests on this fold alone. */
  fold?: string | number;
  /** Is told of each fold before it is learned. */
  onFold?: (done: number, total: number) => void;
}

/** How the held-out matches were judged at one time. Each figure but the log loss is a share of them. */
export interface Standing {
  /** The ticks since the match's start, or its end. */
  readonly at: number | 'end';
  /** The likeliest known strategy was the label. */
  readonly accuracy: number;
  /** The mean of −ln of the probability that the label was given. */
  readonly logLoss: number;
  /** `unknown` led. */
  readonly unknown: number;
  /** The same for a linear discriminant on a summary of the match so far. */
  readonly baseline: { readonly accuracy: number; readonly logLoss: number };
}

/** How far a learned matcher can be trusted. */
export interface Validation {
  /** How many labelled stretches of matches were tested. */
  readonly matches: number;
  /** How many folds were tested. */
  readonly folds: number;
  /** How many of those folds chose tables of moves. */
  readonly tables: number;
  /** The accuracy of always naming the commonest label of the tested matches. */
  readonly commonest: number;
  /** The figures at each time in `at`, and last at the end. */
  readonly standings: readonly Standing[];
  /** Over all times, in ten bins of confidence. `error` is the mean gap between that and accuracy. */
  readonly calibration: {
    readonly error: number;
    readonly bins: readonly { confidence: number; accuracy: number; count: number }[];
  };
  /**
   * How many times a label changed within a match, and how many of those were noticed: the new label
   * led at some tick while it held. `delay` is the median of the ticks that this took, or null with none.
   */
  readonly switches: {
    readonly count: number;
    readonly noticed: number;
    readonly delay: number | null;
  };
  /** At the end: for each label, how often each strategy or `unknown` led. */
  readonly confusions: Readonly<Record<string, Readonly<Record<string, number>>>>;
}

interface Guess {
  readonly best: string;
  readonly right: boolean;
  readonly confidence: number;
  readonly loss: number;
}

/** The least chance that a label is counted as having had, so that one miss is not infinite. */
const LEAST = 1e-4;

/**
 * Cross-validates `learnMatcher` by match: each fold is judged by a matcher that was learned, with all
 * its constants, from the others.
 *
 * @example crossValidate(rows, { at: [10, 50] }).standings.at(-1).accuracy
 */
export function crossValidate<Row extends LabelledRow>(
  rows: Iterable<Row>,
  options: ValidationOptions = {},
): Validation {
  checkOptions(options, 'crossValidate()', {
    at: (ticks: number[], what) =>
      (Array.isArray(ticks) && ticks.every((tick) => tick >= 0 && tick < Infinity)) ||
      fail(`${what} must be a list of ticks, none below 0.`),
    folds: (count: number, what) => whole(count, what, 2, 100),
    fold: undefined,
    onFold: callable,
  });
  const given = givenRows(rows, 'crossValidate()');
  const episodes = episodesOf(given);
  const folds = foldsOf(episodes, options);
  const at = [...new Set(options.at ?? spreadOf(episodes))].sort((a, b) => a - b);
  const trials: { strategy: string; learner: Guess[]; baseline: Guess[] }[] = [];
  const delays: number[] = [];
  let tables = 0;
  for (const [done, tested] of folds.entries()) {
    options.onFold?.(done, folds.length);
    const held = new Set(tested.map(({ match }) => match));
    const { matcher, training } = learnFrom(
      episodes.filter(({ match }) => !held.has(match)),
      given,
    );
    const baseline = learnedMatcher(training.linearOnly());
    if (matcher.name !== 'learned') tables++;
    for (const track of groups(tested, ({ frames }) => teamKey(frames[0].sightings[0])))
      delays.push(...delaysOf(matcher, track));
    for (const episode of tested)
      trials.push({
        strategy: episode.strategy,
        learner: guessesOf(matcher, episode, at),
        baseline: guessesOf(baseline, episode, at),
      });
  }
  const standings = [...at, 'end' as const].map((time, t) => {
    const [own, other] = [
      trials.map(({ learner }) => learner[t]),
      trials.map(({ baseline }) => baseline[t]),
    ];
    const unknown = meanOf(own, ({ best }) => +(best === UNKNOWN));
    return { at: time, ...scoreOf(own), unknown, baseline: scoreOf(other) };
  });
  const labels = groupBy(trials, ({ strategy }) => strategy);
  const confusions = [...labels]
    .sort(([a], [b]) => inOrder(a, b))
    .map(([label, own]) => {
      const named = groupBy(own, ({ learner }) => learner[at.length].best);
      return [
        label,
        Object.fromEntries([...named].map(([best, { length }]) => [best, length])),
      ] as const;
    });
  const noticed = delays.filter(Number.isFinite);
  return {
    matches: trials.length,
    folds: folds.length,
    tables,
    commonest: Math.max(...Array.from(labels.values(), ({ length }) => length)) / trials.length,
    standings,
    calibration: calibrationOf(trials.flatMap(({ learner }) => learner)),
    switches: {
      count: delays.length,
      noticed: noticed.length,
      delay: noticed.length > 0 ? quantile(noticed, 0.5) : null,
    },
    confusions: Object.fromEntries(confusions),
  };
}

const meanOf = <T>(items: readonly T[], read: (item: T) => number): number =>
  average(items.map(read));

const scoreOf = (guesses: readonly Guess[]): Standing['baseline'] => ({
  accuracy: meanOf(guesses, ({ right }) => +right),
  logLoss: meanOf(guesses, ({ loss }) => loss),
});

function foldsOf(
  episodes: readonly Episode[],
  { folds: count, fold }: ValidationOptions,
): Episode[][] {
  const matches = renumbered(episodes);
  const labels = groupBy(episodes, ({ strategy }) => strategy);
  if ([...labels.values()].every((own) => own.every(({ match }) => match === own[0].match)))
    fail(
      'No label has two matches, so none can be held out. Tell matches apart with "match", or add some.',
    );
  const given = episodes.map(({ frames }) => frames[0].sightings[0].fold);
  const own = count === undefined && new Set(given).size > 1;
  const names = new Map<number, string>();
  for (const [e, { match }] of episodes.entries()) {
    const name = `${own ? given[e] : matches[e] % (count ?? 5)}`;
    if ((names.get(match) ?? name) !== name)
      fail(`Match ${show(episodes[e].frames[0].sightings[0].match)} is in two folds. Give it one.`);
    names.set(match, name);
  }
  const folds = groupBy(episodes, ({ match }) => names.get(match) as string);
  if (fold === undefined) return [...folds.values()];
  return [
    folds.get(`${fold}`) ??
      fail(`There is no fold ${show(fold)}. ${suggest(`${fold}`, folds.keys())}`),
  ];
}

/** Round ticks up to the length of a usual match, closer together at the start. */
function spreadOf(episodes: readonly Episode[]): number[] {
  const length = quantile(
    episodes.map(({ frames }) => frames[frames.length - 1].tick - frames[0].tick),
    0.5,
  );
  const isWhole = episodes.every(({ frames }) =>
    frames.every(({ tick }) => Number.isInteger(tick)),
  );
  const ticks = [0.025, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8].map(
    (part) => +(part * length).toPrecision(2),
  );
  return isWhole ? ticks.map(Math.round) : ticks;
}

const stepOf =
  (matcher: AnyMatcher) =>
  (state: object, frame: Frame): object =>
    matcher.step(state, matcher.wholeTicks ? { ...frame, tick: Math.floor(frame.tick) } : frame);

/** Follows one team through its episodes. For each but the first, the ticks until its label led, or Infinity. */
function delaysOf(matcher: AnyMatcher, [first, ...later]: readonly Episode[]): number[] {
  if (later.length === 0) return [];
  const step = stepOf(matcher);
  let state = first.frames.reduce(step, matcher.initial);
  return later.map(({ frames, strategy }) => {
    let delay = Infinity;
    for (const frame of frames) {
      state = step(state, frame);
      if (delay === Infinity && matcher.belief(state).best === strategy)
        delay = frame.tick - frames[0].tick;
    }
    return delay;
  });
}

function guessesOf(
  matcher: AnyMatcher,
  { frames, strategy }: Episode,
  at: readonly number[],
): Guess[] {
  const ticks = at.map((elapsed) => frames[0].tick + elapsed);
  const end = frames[frames.length - 1].tick;
  const all = [...new Set([...ticks, end])].sort((a, b) => a - b);
  const beliefs = [...statesAt(matcher.initial, stepOf(matcher), frames, all)].map(matcher.belief);
  return [...ticks, end].map((tick) => guessOf(beliefs[all.indexOf(tick)], strategy));
}

function guessOf({ belief, best }: Belief, label: string): Guess {
  const known = Object.entries(belief).filter(([name]) => name !== UNKNOWN);
  const total = known.reduce((sum, [, chance]) => sum + chance, 1e-300);
  const [name, chance] = known.reduce((a, b) => (b[1] > a[1] ? b : a));
  const loss = -log(Math.max(LEAST, (new Map(known).get(label) ?? 0) / total));
  return { best, right: name === label, confidence: chance / total, loss };
}

/** The reliability diagram and the expected calibration error. */
function calibrationOf(guesses: readonly Guess[]): Validation['calibration'] {
  const bins = groups(guesses, ({ confidence }) => Math.min(9, Math.floor(10 * confidence)))
    .map((own) => ({
      confidence: meanOf(own, ({ confidence }) => confidence),
      accuracy: scoreOf(own).accuracy,
      count: own.length,
    }))
    .sort((a, b) => a.confidence - b.confidence);
  const gaps = bins.map(
    ({ confidence, accuracy, count }) => count * Math.abs(confidence - accuracy),
  );
  return { error: sum(gaps) / guesses.length, bins };
}
