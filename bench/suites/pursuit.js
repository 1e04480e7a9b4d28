// The pursuit experiment. For more games in the large table: node bench/suites/pursuit.js 50
import { run } from 'pincer';
import pursuit from 'pincer/examples/pursuit';
import { teamsIn } from 'pincer/strategy';
import { mean, median, share, table } from '../harness.js';

const STRATEGIES = ['direct', 'aim-and-miss', 'adaptive'];
const each = Number(process.argv[2] ?? 5);
const percent = (values) => `${Math.round(100 * mean(values))}%`;

function play(params, count) {
  const games = Array.from({ length: count }, (_, i) => {
    const game = run(pursuit, { seed: `study-${i}`, params });
    let before = game.snapshot;
    while (!game.done) [before] = [game.snapshot, game.step()];
    const { evader, pursuers } = teamsIn(before);
    const named = evader.rivals.pursuers?.belief[pursuers.strategy] > 0.5;
    return { ...game.metrics, named: +named, switched: +(pursuers.last !== null) };
  });
  return (name) => games.map((game) => game[name]);
}

const main = STRATEGIES.map((strategy) => play({ strategy }, 200));
table(
  'The default evader, 200 games each (one with no capture counts as 60 s)',
  main.map((games, i) => ({
    strategy: STRATEGIES[i],
    caught: percent(games('caught')),
    'mean s': mean(games('captureSeconds')),
    'median s': median(games('captureSeconds')),
    '× aim-and-miss': mean(games('captureSeconds')) / mean(main[1]('captureSeconds')),
  })),
);

table(`Inference, ${4 * each} games each`, [
  ...['direct', 'aim-and-miss'].map((strategy) => ({
    question: `The inferring evader names ${strategy} before the end`,
    games: percent(play({ strategy, evader: 'inferring' }, 4 * each)('named')),
  })),
  ...['simple', 'look-ahead'].map((evader) => ({
    question: `The adaptive team leaves direct pursuit against the ${evader} evader`,
    games: percent(play({ evader }, 4 * each)('switched')),
  })),
]);

table(
  `Capture rate and median seconds, ${each} games each`,
  ['simple', 'look-ahead', 'inferring'].flatMap((evader) =>
    [1, 1.3, 1.6, 2].map((evaderSpeed) => {
      const cells = STRATEGIES.map((strategy) => {
        const games = play({ strategy, evader, evaderSpeed }, each);
        return [
          strategy,
          `${percent(games('caught'))}, ${median(games('captureSeconds')).toFixed(1)}`,
        ];
      });
      return { evader, speed: `${evaderSpeed}×`, ...Object.fromEntries(cells) };
    }),
  ),
);

const sides = {
  ...Object.fromEntries(STRATEGIES.map((strategy) => [strategy, { strategy }])),
  'left, left, right': { 'team.pursuers': ['left', 'left', 'right'] },
};
table(
  `Captures of an evader that runs for the far wall at twice the speed, ${8 * each} games each`,
  ['weave', 'slip', 'either'].map((evader) => {
    const cells = Object.entries(sides).map(([name, params]) => [
      name,
      share(play({ ...params, evader, evaderSpeed: 2 }, 8 * each)('caught')),
    ]);
    return { evader, ...Object.fromEntries(cells) };
  }),
);
