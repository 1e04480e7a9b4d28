// Rule engines side by side, and what the game's profiles come to. Every answer is checked.
import assert from 'node:assert/strict';
import { run } from 'pincer';
import game from 'pincer/examples/feed-fight-multiply';
import { mean, race, table } from '../harness.js';
import { AGENTS, deciders, readings } from '../rules/decision.js';
import { hosts, isSeated, party } from '../rules/seating.js';

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

async function decisions() {
  const all = readings('decisions', 100);
  const results = await race(
    mapValues(
      deciders,
      ({ ticks, go }) =>
        () =>
          go(all.slice(0, ticks)),
    ),
    { rounds: 7 },
  );
  const right = results['sorted closures, no engine'].values[0];
  assert.equal(new Set(right).size, 15);
  const rate = (name) => (1000 * AGENTS * deciders[name].ticks) / results[name].ms;
  table(
    'A decision by 15 rules over 8 readings, 1,000 agents',
    Object.entries(results).map(([name, { values }]) => {
      assert.deepEqual(values.at(-1), right.slice(0, AGENTS * deciders[name].ticks), name);
      return {
        contender: name,
        'decisions a second': rate(name),
        'pincer is faster by': rate('pincer') / rate(name),
      };
    }),
  );
}

async function seating() {
  const rows = [];
  for (const size of [16, 64]) {
    const parties = [0, 1, 2].map((round) => party(`party ${round}`, size));
    const results = await race(
      mapValues(hosts, (seat) => (round) => seat(parties[round], size)),
      // The small party warms both engines up, and nools takes seconds over the large one.
      { rounds: size < 64 ? 3 : 2, warmUp: 0 },
    );
    for (const [name, { ms, values }] of Object.entries(results)) {
      values.forEach(({ order }, i) => assert(isSeated(order, parties[i]), name));
      const firings = mean(values.map((value) => value.firings));
      rows.push({ guests: size, contender: name, firings, ms, '× pincer': ms / results.pincer.ms });
    }
  }
  table('Seating guests', rows);
}

function profiles() {
  const seeds = Array.from({ length: 12 }, (_, i) => `report ${i}`);
  const spread = (values) => {
    const middle = mean(values);
    const error = Math.sqrt(mean(values.map((x) => (x - middle) ** 2)) / (values.length - 1));
    return `${middle.toFixed(1)} ± ${error.toFixed(1)}`;
  };
  table(
    `Feed-Fight-Multiply against balanced rivals: mean ± standard error of ${seeds.length} seeds`,
    game.params.profile.choices.map((profile) => {
      const ends = seeds.map((seed) => run(game, { seed, params: { profile } }).finish().metrics);
      const names = Object.keys(ends[0]);
      const figures = names.map((name) => [name, spread(ends.map((end) => end[name]))]);
      return { profile, ...Object.fromEntries(figures) };
    }),
  );
}

const parts = { decisions, seating, profiles };
for (const [name, part] of Object.entries(parts))
  if (process.argv.length === 2 || process.argv.includes(name)) await part();
