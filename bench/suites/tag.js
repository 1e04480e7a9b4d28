// How fast Tag runs, and what its players learn: node bench/suites/tag.js [seeds]
import { run } from 'pincer';
import tag from 'pincer/examples/tag';
import { figure, mean, race, table } from '../harness.js';

const seeds = Number(process.argv[2] ?? 5);

const SECONDS = 1000;
const game = (params) => (seed) =>
  run(tag, { seed, params: { ...params, seconds: SECONDS } }).finish().metrics;
const speeds = await race(
  {
    '8 players, 10 ticks a second': game({}),
    '8 players, 30 ticks a second (user=human)': game({ user: 'human' }),
    '41 players, 10 ticks a second': game({ simplePlayers: 20, cognitivePlayers: 20 }),
  },
  { rounds: 3, warmUp: 1 },
);
table(
  'Speed',
  Object.entries(speeds).map(([game, { ms }]) => ({ game, '× real time': (1000 * SECONDS) / ms })),
);

function summary(values) {
  const middle = mean(values);
  const variance = mean(values.map((value) => (value - middle) ** 2));
  return `${figure(middle)} ± ${Math.sqrt(variance / (values.length - 1)).toPrecision(2)}`;
}

let control;
const rows = (seeds > 1 ? ['none', 'speed', 'speed-and-bases'] : []).map((learning) => {
  const games = Array.from(
    { length: seeds },
    (_, i) => run(tag, { seed: `study ${i}`, params: { learning } }).finish().metrics,
  );
  const bases = games.map(({ meanBasesPerRun }) => meanBasesPerRun);
  control ??= mean(bases);
  return {
    learning,
    'seconds as It': summary(games.map(({ meanSecondsAsIt }) => meanSecondsAsIt)),
    'bases for each run': summary(bases),
    '% from the control': 100 * (mean(bases) / control - 1),
  };
});
if (rows.length > 0) table(`After learning: mean ± standard error over ${seeds} seeds`, rows);
