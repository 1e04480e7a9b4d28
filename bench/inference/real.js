// The learner on recorded tracks. Each set is a CSV file with `match`, `fold` and `strategy` columns.
import { Random } from 'pincer';
import { learnMatcher, saveMatcher } from 'pincer/strategy';
import { readTracks } from '../../dist/src/node/tracks/read-tracks.js';
import { framesOf } from '../../dist/src/strategy/inference/sighting.js';
import { mean, median } from '../harness.js';
import { stateAfter } from './synthetic.js';

/** The ticks at which each set is judged, and the folds that are held out in turn. */
export const SETS = {
  basketball: { at: [12, 24, Infinity], folds: ['0', '1', '2', '3', '4'] },
  'starcraft-PvT_Protoss': { at: [187, 300, 375, 600], folds: ['0'] },
  'starcraft-PvZ_Zerg': { at: [187, 300, 375, 600], folds: ['0'] },
  'starcraft-TvZ_Terran': { at: [187, 300, 375, 600], folds: ['0'] },
  football: { at: [300, 900, 2700], folds: ['0'] },
};

export const load = (folder, set) => readTracks(`${folder}/${set}.csv`, { reads: 'evidence' });

const percent = (items, test) => (100 * items.filter(test).length) / items.length;

/** The likeliest known strategy, with its probability among the known ones. */
function leaderOf({ belief: { unknown, ...known } }) {
  const [name, chance] = Object.entries(known).reduce((a, b) => (b[1] > a[1] ? b : a));
  return { name, confidence: chance / (1 - unknown) };
}

/** Learns without each fold in turn, and gathers what `test` says of that fold's tracks. */
function heldOut(tracks, folds, test) {
  return folds.flatMap((fold) => {
    const matcher = learnMatcher(tracks.filter(([row]) => row.fold !== fold).flat());
    const held = tracks.filter(([row]) => row.fold === fold);
    return held.map((track, i) => test(matcher, track, held, i));
  });
}

function guessesAt(matcher, track, ticks) {
  const frames = framesOf(track);
  let [state, next] = [matcher.initial, 0];
  return ticks.map((tick) => {
    while (frames[next]?.tick <= tick) state = matcher.step(state, frames[next++]);
    const belief = matcher.belief(
      tick < Infinity ? matcher.step(state, { tick, sightings: [] }) : state,
    );
    const { name, confidence } = leaderOf(belief);
    const right = name === track[0].strategy;
    return {
      right,
      confidence,
      flagged: belief.best === 'unknown',
      switched: belief.since > track[0].tick,
    };
  });
}

/**
 * Accuracy at each tick, and the calibration error over all of them, in ten bins. Only the tested
 * tracks are `changed`.
 */
export function accuracy(tracks, { at, folds }, changed = (row) => row) {
  const runs = heldOut(tracks, folds, (matcher, track) =>
    guessesAt(matcher, track.flatMap(changed), at),
  );
  const excess = new Array(10).fill(0);
  for (const { right, confidence } of runs.flat())
    excess[Math.min(9, Math.floor(10 * confidence))] += confidence - right;
  const byTick = (test) =>
    at.map((_, t) => percent(runs, (run) => test(run[t])).toFixed(1)).join(' / ');
  return {
    matches: runs.length,
    accuracy: byTick(({ right }) => right),
    'with unknown as a miss': byTick(({ right, flagged }) => right && !flagged),
    'calibration error': excess.reduce((sum, gap) => sum + Math.abs(gap), 0) / runs.flat().length,
    'false alarms at the end': percent(runs, (run) => run.at(-1).flagged),
    'false switches': percent(runs, (run) => run.at(-1).switched),
  };
}

/** The same tracks, as another tracker might have recorded them. */
export const CHANGES = {
  rotated: (row) => {
    const { x, y } = row.position;
    return { ...row, position: { x: 0.8 * x - 0.6 * y, y: 0.6 * x + 0.8 * y } };
  },
  scaled: (row) => ({ ...row, position: { x: row.position.x / 37 + 9, y: row.position.y / 37 } }),
  renamed: (row) => {
    const reversed = (name) => [...name].reverse().join('');
    return {
      ...row,
      agent: `p${9 - row.agent}`,
      match: reversed(row.match),
      strategy: reversed(row.strategy),
    };
  },
  '30% of rows lost': (row) => (new Random('loss', `${row.line}`).chance(0.3) ? [] : row),
};

/** How often a strategy that was never learned is flagged at the end. Each is left out with one fold. */
export function leftOut(tracks, folds) {
  const all = [...new Set(tracks.map(([row]) => row.strategy))].sort();
  return all.flatMap((missing) => {
    const fold = folds[all.indexOf(missing) % folds.length];
    const isTested = ([row]) => row.strategy === missing || row.fold === fold;
    const matcher = learnMatcher(tracks.filter((track) => !isTested(track)).flat());
    return tracks.filter(isTested).map((track) => ({
      novel: track[0].strategy === missing,
      flagged: guessesAt(matcher, track, [Infinity])[0].flagged,
    }));
  });
}

/** How often the second strategy leads at the end, when a track of another is spliced before it. */
export function switches(tracks, folds) {
  const runs = heldOut(tracks, folds, (matcher, track, held, i) => {
    const others = held.filter(([row]) => row.strategy !== track[0].strategy);
    const next = others[(7 * i) % others.length];
    const shifted = next.map((row) => ({ ...row, tick: row.tick + track.at(-1).tick + 1 }));
    const state = stateAfter(matcher, [...framesOf(track), ...framesOf(shifted)]);
    return matcher.belief(state).best === next[0].strategy;
  });
  return percent(runs, Boolean);
}

/** The time to learn from `times` shifted copies of the tracks, and of a step with its belief. */
export function speed(tracks, times = 1) {
  const random = new Random('copies');
  const jittered = ({ position }) =>
    position && { x: position.x + random.normal(), y: position.y + random.normal() };
  const copies = Array.from({ length: times }, (_, copy) =>
    tracks
      .flat()
      .map((row) =>
        copy ? { ...row, match: `${row.match}/${copy}`, position: jittered(row) } : row,
      ),
  ).flat();
  const start = process.cpuUsage();
  const matcher = learnMatcher(copies);
  const { user, system } = process.cpuUsage(start);
  const laps = tracks.slice(0, 20).flatMap((track) => {
    let state = matcher.initial;
    return framesOf(track).map((frame) => {
      const before = performance.now();
      matcher.belief((state = matcher.step(state, frame)));
      return performance.now() - before;
    });
  });
  return {
    rows: copies.length,
    'learning, CPU s': (user + system) / 1e6,
    'update ms: median': median(laps),
    mean: mean(laps),
    MB: saveMatcher(matcher).length / 1e6,
  };
}

/** The adjusted Rand index between two ways to group the same items: 1 if alike, and near 0 by chance. */
export function agreement(pairs) {
  const together = (keyOf) => {
    const sizes = new Map();
    for (const pair of pairs) sizes.set(keyOf(pair), (sizes.get(keyOf(pair)) ?? 0) + 1);
    return [...sizes.values()].reduce((sum, size) => sum + size * (size - 1), 0);
  };
  const [first, second, both] = [([a]) => a, ([, b]) => b, String].map(together);
  const chance = (first * second) / together(() => 0);
  return (both - chance) / ((first + second) / 2 - chance);
}
