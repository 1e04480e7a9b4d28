// The learner on generated tracks.
import { Random } from 'pincer';
import { bayesFilter, learnLibrary, learnMatcher } from 'pincer/strategy';
import { beliefsOf, holding, play, randomLibrary, rowsOf } from './synthetic.js';

const leaderOf = ({ belief }) =>
  Object.keys(belief)
    .filter((name) => name !== 'unknown')
    .sort()
    .reduce((a, b) => (belief[b] > belief[a] + 1e-12 ? b : a));

/** On tracks drawn from tables: the accuracy after each tick, of `learnMatcher` and of learned tables. */
export function againstTables(seed, { shape, lessons, ticks, seen = 1, tests = 100 }) {
  const random = new Random(seed, JSON.stringify(shape));
  const library = randomLibrary(random, shape);
  const names = Object.keys(library.strategies);
  const match = (i) =>
    play(random, library, { ticks, plan: holding(names[i % names.length]), seen });
  const rows = Array.from({ length: lessons * names.length }, (_, i) => rowsOf(match(i), i))
    .flat()
    .map((row) => ({ ...row, policy: undefined }));
  const trials = Array.from({ length: tests }, (_, i) => match(i));
  const curveOf = (matcher) => {
    const runs = trials.map((frames) =>
      beliefsOf(matcher, frames).map((belief) => leaderOf(belief) === frames[0].strategy),
    );
    return runs[0].map((_, tick) => (100 * runs.filter((run) => run[tick]).length) / tests);
  };
  const matcher = learnMatcher(rows);
  return {
    chosen: matcher.name,
    learner: curveOf(matcher),
    tables: curveOf(bayesFilter(learnLibrary(rows))),
  };
}
