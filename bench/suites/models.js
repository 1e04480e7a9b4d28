// Flocking, Schelling and WolfSheep, set-up included, against each peer and a typed-array loop.
// Run directly, it takes the parts to time: `node bench/suites/models.js [large] [small] [steady]`.
import { figure, median, quantile, race, table } from '../harness.js';
import { contender, verify } from '../models/contender.js';
import { CHECKS, SIZES, STEPS } from '../models/rules.js';

const CONTENDERS = [
  ['pincer', 'pincer', 'plain'],
  ['pincer, after 8 other kinds', 'pincer', 'afterOthers'],
  ['pincer, in one act', 'pincer', 'inOneAct'],
  ['pincer, sensing lists', 'pincer', 'withLists', ['flocking', 'schelling']],
  ['pincer, with scan', 'pincer', 'withScan'],
  ['typed-array loop', 'typed'],
  ['yuka', 'yuka', undefined, ['flocking']],
  ['flocc', 'flocc'],
  ['agentscript', 'agentscript'],
];

const wanted = (part) => process.argv.length < 3 || process.argv.includes(part);

for (const size of ['large', 'small'].filter(wanted))
  for (const model of Object.keys(CHECKS)) {
    const entrants = CONTENDERS.filter(([, , , only = [model]]) => only.includes(model)).map(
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

if (wanted('steady')) {
  const steady = [];
  for (const model of Object.keys(CHECKS)) steady.push({ model, ...(await steadyState(model)) });
  table('Steady state of the large models: nanoseconds a turn', steady);
}

/** What a run of twice the length takes more, for each further turn. That leaves out the set-up. */
async function steadyState(model) {
  const entrants = CONTENDERS.filter(([name]) => /^(pincer|.*one act|typed.*)$/.test(name)).map(
    ([name, file, variant]) => [name, contender(file, variant)],
  );
  const { birds, people } = SIZES[model].large;
  const lap = (run) => async (round) => {
    const short = await run(model, 'large', `steady ${round}`);
    const long = await run(model, 'large', `steady ${round}`, 2);
    const turns = long.metrics.activations - short.metrics.activations;
    return ((long.ms - short.ms) * 1e6) / (turns || (birds ?? people) * STEPS[model]);
  };
  const laps = Object.fromEntries(entrants.map(([name, { run }]) => [name, lap(run)]));
  const results = await race(laps, { rounds: 11, warmUp: 4 });
  for (const [, { stop }] of entrants) await stop();
  return Object.fromEntries(entrants.map(([name]) => [name, median(results[name].values)]));
}
