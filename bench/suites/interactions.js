// The ecosystem example against the same rules as plain callbacks, and how often its species last.
import { model, run, sequential } from 'pincer';
import ecosystem, { families, web } from 'pincer/examples/ecosystem';
import { median, race, report, table } from '../harness.js';
import callbacks from '../interactions/callbacks.js';
import { lifeCallbacks, lifeMatrix } from '../interactions/life.js';

const SETTLING = 25;
const TURNS_A_ROUND = 200_000;

const sizes = ({ populations }) => Object.values(populations).map(({ size }) => size);
const agentsIn = (snapshot) => sizes(snapshot).reduce((sum, size) => sum + size);

/** A contender that steps one long run a little further, and returns its cost for each turn. */
function stepper(subject, params) {
  const running = run(subject, { seed: 'bench', params });
  running.step(SETTLING);
  return () => {
    const start = performance.now();
    let turns = 0;
    let ticks = 0;
    for (; turns < TURNS_A_ROUND; ticks++) turns += agentsIn(running.step());
    return { ns: (1e6 * (performance.now() - start)) / turns, agents: turns / ticks };
  };
}

const deciding = model('deciding', { side: 50 }, ({ side }) => ({
  ...ecosystem.build({ side, steps: Infinity }),
  stages: [
    sequential(
      ...Object.values(families).map(({ kind }) => kind.does(({ decide }) => decide(web))),
    ),
  ],
}));

const sides = [35, 110, 350];
const results = await race(
  Object.fromEntries(
    sides.flatMap((side) => [
      [`matrix ${side}`, stepper(ecosystem, { side, steps: 1e9 })],
      [`decider ${side}`, stepper(deciding, { side })],
      [`callbacks ${side}`, stepper(callbacks, { side })],
    ]),
  ),
  { rounds: 7 },
);
const typical = (name, key) => median(results[name].values.map((value) => value[key]));
table(
  'Nanoseconds for each agent and tick',
  sides.map((side) => ({
    agents: typical(`matrix ${side}`, 'agents'),
    'agents with callbacks': typical(`callbacks ${side}`, 'agents'),
    matrix: typical(`matrix ${side}`, 'ns'),
    'as a decider': typical(`decider ${side}`, 'ns'),
    callbacks: typical(`callbacks ${side}`, 'ns'),
    '× callbacks': typical(`matrix ${side}`, 'ns') / typical(`callbacks ${side}`, 'ns'),
    '× smallest': typical(`matrix ${side}`, 'ns') / typical(`matrix ${sides[0]}`, 'ns'),
  })),
);

const generations = (life) => () => run(life, { seed: 'bench', ticks: 10 }).finish().metrics.alive;
const lives = await race({
  matrix: generations(lifeMatrix),
  callbacks: generations(lifeCallbacks),
});
if (lives.matrix.values[0] !== lives.callbacks.values[0]) throw new Error('The two Lives differ.');
report('Life on 100 × 100 cells, 10 generations', lives, 'callbacks');

const seeds = Number(process.env.SEEDS ?? 20);
const ends = Array.from(
  { length: seeds },
  (_, seed) => run(ecosystem, { seed: `survival ${seed}` }).finish().metrics,
);
table(
  `Populations at tick 1,000, over ${seeds} seeds`,
  Object.keys(ends[0]).map((species) => {
    const counts = ends.map((end) => end[species]);
    return {
      species,
      'seeds alive': counts.filter(Boolean).length,
      fewest: Math.min(...counts),
      median: median(counts),
      most: Math.max(...counts),
    };
  }),
);
