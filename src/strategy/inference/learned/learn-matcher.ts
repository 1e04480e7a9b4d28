import { PincerError } from '../../../base/errors.js';
import { groups } from '../../../base/groups.js';
import { average, indexOfMax } from '../../../base/lists.js';
import { clamp, exp } from '../../../base/math.js';
import { checkArity } from '../../../base/options.js';
import { quantile } from '../../../base/statistics/quantile.js';
import { learnLibrary } from '../estimation/learn-library.js';
import type { Library } from '../library/library.js';
import { statesAt, type AnyMatcher } from '../matcher.js';
import { bayesFilter } from '../matchers/bayes-filter.js';
import type { LabelledRow } from '../sighting.js';
import { learnedMatcher } from './learned-matcher.js';
import { episodesOf, renumbered, rowsOf, type Episode } from './observation/episodes.js';
import { givenRows } from './observation/given-rows.js';
import { fieldsRead } from './observation/schema.js';
import { train, type HeldOut, type Training } from './train.js';

const FOLDS = 5;
/** Tables are about single ticks, and say little of sightings that are usually further apart. */
const MAX_TABLE_GAP = 12;
/**
 * The standard errors by which one matcher must beat the other. Tables are exact and readable, so
 * they win a tie, unless the tracks hold more than states.
 */
const CLEARLY = 2;
/** With fewer matches of a strategy than this, long ones are cut up, so that parts can be held out. */
const FEW = 3;
const [PIECES, PIECE_FRAMES] = [6, 30];

/**
 * Learns to recognise strategies from labelled tracks, with no settings. Rows may hold positions,
 * states, events and further numbers, in any order. Where the tracks are states that tables of moves
 * recognise as well on held-out matches, the result is `bayesFilter` on such tables.
 *
 * @example sightings$.pipe(inferStrategy(learnMatcher(rows)))
 */
export function learnMatcher<Row extends LabelledRow>(rows: Iterable<Row>): AnyMatcher {
  checkArity(arguments, 1, 'learnMatcher()', 'It chooses its own settings.');
  const given = givenRows(rows, 'learnMatcher()');
  return learnFrom(episodesOf(given), given).matcher;
}

/**
 * Learns from episodes, and chooses between tables and the learned library. `given` holds the
 * episodes' rows, and perhaps others, in the user's order.
 */
export function learnFrom(
  whole: readonly Episode[],
  given: readonly LabelledRow[],
): { matcher: AnyMatcher; training: Training } {
  const episodes = inPieces(whole);
  const training = train(episodes);
  const tables = tablesThatWin(whole, episodes, training, given);
  return { matcher: tables ? bayesFilter(tables) : learnedMatcher(training.library), training };
}

/** The episodes, cut into parts that count as matches if there are too few to hold one out. */
function inPieces(episodes: readonly Episode[]): readonly Episode[] {
  const counts = groups(episodes, ({ strategy }) => strategy).map(({ length }) => length);
  if (quantile(counts, 0.5) >= FEW) return episodes;
  const pieces = episodes.flatMap(({ strategy, frames }) => {
    const count = clamp(Math.floor(frames.length / PIECE_FRAMES), 1, PIECES);
    const cut = (k: number): number => Math.floor((k * frames.length) / count);
    return Array.from({ length: count }, (_, k) => ({
      strategy,
      frames: frames.slice(cut(k), cut(k + 1)),
    }));
  });
  return pieces.map((piece, match) => ({ ...piece, match }));
}

/**
 * Tables of moves, if cross-validation finds them as good as the learned library, by paired tests
 * of Brier score and misses.
 */
function tablesThatWin(
  whole: readonly Episode[],
  episodes: readonly Episode[],
  { library, heldOut }: Training,
  given: readonly LabelledRow[],
): Library | undefined {
  const isStep = ({ tick, state, neutral }: LabelledRow): boolean =>
    Number.isSafeInteger(tick) && state !== undefined && !neutral;
  const { reading } = library.encoding;
  if (reading.gap > MAX_TABLE_GAP) return undefined;
  if (!episodes.every((episode) => rowsOf(episode).every(isStep))) return undefined;
  const folds = renumbered(episodes).map((match) => match % FOLDS);
  try {
    const excesses: Excess[] = [];
    const worse = (by: keyof Excess): number => errorsAbove0(excesses.map((excess) => excess[by]));
    const lose = (errors: number): boolean =>
      fieldsRead(reading).length > 1
        ? worse('brier') > errors - 2 * CLEARLY
        : worse('misses') > 2 * errors ||
          (worse('brier') > errors && worse('misses') >= 0 && worse('early') >= 0);
    for (let fold = 0; fold < FOLDS; fold++) {
      const rest = episodes.filter((_, e) => folds[e] !== fold);
      const known = new Set(rest.map(({ strategy }) => strategy));
      const tested = [...episodes.keys()].filter(
        (e) => folds[e] === fold && known.has(episodes[e].strategy),
      );
      if (tested.length === 0) continue;
      // An episode has no switch, and the pool was judged without allowing for one.
      const filter = bayesFilter({ ...tablesOf(rest, given), switchProbability: 0 });
      for (const e of tested)
        excesses.push(excessOf(filter, episodes[e], heldOut[e], library.strategies));
      if (excesses.length >= 20 && lose(2 * CLEARLY)) return undefined;
    }
    return lose(CLEARLY) ? undefined : tablesOf(whole, given);
  } catch (error) {
    // Tracks that tables cannot describe, such as those with more agents than roles.
    if (error instanceof PincerError) return undefined;
    throw error;
  }
}

/** The order of the rows breaks ties among roles, and is kept so that these are the tables of `learnLibrary`. */
function tablesOf(episodes: readonly Episode[], given: readonly LabelledRow[]): Library {
  const owners = new Map<LabelledRow, number>();
  for (const [e, episode] of episodes.entries())
    for (const row of rowsOf(episode)) owners.set(row, e);
  return learnLibrary(
    given.flatMap((row) => {
      const [{ tick, agent, state, policy }, match] = [row, owners.get(row)];
      if (match === undefined) return [];
      return { tick, agent, state, policy, match, strategy: episodes[match].strategy };
    }),
  );
}

/**
 * How much worse the filter did than the learned library on one episode: in Brier score, in its
 * rate of misses, and in that rate over the first half.
 */
type Excess = Record<'brier' | 'misses' | 'early', number>;

function excessOf(
  filter: AnyMatcher,
  { frames, strategy }: Episode,
  moments: readonly HeldOut[],
  strategies: readonly string[],
): Excess {
  const brier = (chances: readonly number[]): number => {
    const total = chances.reduce((sum, chance) => sum + chance, 1e-300);
    const misses = chances.map((chance, s) => chance / total - +(strategies[s] === strategy));
    return misses.reduce((sum, miss) => sum + miss * miss, 0);
  };
  const miss = (chances: readonly number[]): number =>
    +(strategies[indexOfMax(chances)] !== strategy);
  const excess = { brier: 0, misses: 0, early: 0 };
  const ticks = moments.map(({ elapsed }) => frames[0].tick + Math.floor(elapsed));
  for (const [m, state] of [...statesAt(filter.initial, filter.step, frames, ticks)].entries()) {
    const { belief } = filter.belief(state);
    const [own, other] = [strategies.map((name) => belief[name] ?? 0), moments[m].logs.map(exp)];
    excess.brier += (brier(own) - brier(other)) / moments.length;
    const misses = (miss(own) - miss(other)) / moments.length;
    excess.misses += misses;
    if (2 * m < moments.length) excess.early += 2 * misses;
  }
  return excess;
}

/** How many standard errors the mean is above 0. Differences too small to matter count as noise. */
function errorsAbove0(values: readonly number[]): number {
  const mean = average(values);
  const squares = values.reduce((sum, value) => sum + (value - mean) * (value - mean), 0);
  return mean / Math.sqrt(squares / values.length / (values.length - 1) + 0.005 * 0.005) || 0;
}
