// Flocking, Schelling and WolfSheep, set-up included, against each peer and a typed-array loop.
import { figure, mean, median, quantile, race, table } from '../harness.js';
import { contender } from '../models/contender.js';
import { CHECKS } from '../models/rules.js';

const CONTENDERS = [
  ['pincer', 'pincer', 'plain'],
  ['pincer, after 8 other kinds', 'pincer', 'afterOthers'],
  ['pincer, own loop', 'pincer', 'ownLoop', 'schelling'],
  ['pincer, with scan', 'pincer', 'withScan'],
  ['typed-array loop', 'typed'],
  ['yuka', 'yuka', undefined, 'flocking'],
  ['flocc', 'flocc'],
  ['agentscript', 'agentscript'],
];

for (const size of ['large', 'small'])
  for (const model of Object.keys(CHECKS)) {
    const entrants = CONTENDERS.filter(([, , , only = model]) => only === model).map(
      ([name, file, variant]) => [name, contender(file, variant)],
    );
    const results = await race(
      Object.fromEntries(
        entrants.map(([name, { run }]) => [name, (round) => run(model, size, `bench ${round}`)]),
      ),
      size === 'large' ? { rounds: 11, warmUp: 4 } : { rounds: 31, warmUp: 20 },
    );
    for (const [, { stop }] of entrants) await stop();
    const times = (name) => results[name].values.map(({ ms }) => ms);
    table(
      `${model}, ${size}`,
      entrants.map(([name]) => ({
        contender: name,
        'median ms': median(times(name)),
        quartiles: [0.25, 0.75].map((share) => figure(quantile(times(name), share))).join('–'),
        '× pincer': median(times(name)) / median(times('pincer')),
        '× loop': median(times(name)) / median(times('typed-array loop')),
        check: verify(CHECKS[model][size], results[name].values),
      })),
    );
  }

/** The mean of each metric. One that is out of its range fails the suite. */
function verify(expected, runs) {
  const report = Object.keys(runs[0].metrics).map((metric) => {
    const value = mean(runs.map(({ metrics }) => metrics[metric]));
    const [target, tolerance] = expected[metric] ?? [value, 0];
    const wrong = !(Math.abs(value - target) <= tolerance * target);
    if (wrong) process.exitCode = 1;
    return `${metric} ${figure(value)}${wrong ? ` (WRONG, expected ${target})` : ''}`;
  });
  return report.join(', ');
}
