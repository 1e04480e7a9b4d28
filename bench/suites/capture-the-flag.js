// Measures the payoffs and zone shares in examples/capture-the-flag/playbook.ts, and what blue gains
// by them. For more games: node bench/suites/capture-the-flag.js 100
import { run } from 'pincer';
import game, { player, strategies, zoneOf } from 'pincer/examples/capture-the-flag';
import { teamsIn } from 'pincer/strategy';
import { mean, table } from '../harness.js';

const games = Number(process.argv[2] ?? 30);
const names = Object.keys(strategies);
const visits = {};

/** Counts where each policy is, as often as the scouts look. */
function survey(world) {
  if (world.tick % 20 !== 0) return;
  for (const { members, policies } of Object.values(teamsIn(world)))
    members.forEach((id, role) => {
      const counts = (visits[policies[role]] ??= { base: 0, midfield: 0, line: 0, away: 0 });
      counts[zoneOf(world.find(player, id))]++;
    });
}

/** Blue's lead a minute in each game. `look` sees each tick. */
const play = (params, look) =>
  Array.from({ length: games }, (_, i) => {
    const match = run(game, { seed: `${params.blue}-${params.red}-${i}`, params });
    while (!match.done) look(match.step());
    const { blueCaptures, redCaptures } = match.metrics;
    return (60 * (blueCaptures - redCaptures)) / match.params.seconds;
  });

function shown(values) {
  const centre = mean(values);
  const variance = mean(values.map((value) => (value - centre) ** 2));
  return `${centre.toFixed(1)} ± ${Math.sqrt(variance / (values.length - 1)).toFixed(1)}`;
}

table(
  `The row's lead over the column in captures a minute, with its standard error, in ${games} games`,
  names.map((blue) => ({
    blue,
    ...Object.fromEntries(names.map((red) => [red, shown(play({ blue, red }, survey))])),
  })),
);

table(
  'The share of its time that each policy spends in each zone, in those games',
  Object.entries(visits).map(([policy, counts]) => {
    const total = Object.values(counts).reduce((a, b) => a + b);
    const shares = Object.entries(counts).map(([zone, n]) => [zone, (n / total).toFixed(2)]);
    return { policy, ...Object.fromEntries(shares) };
  }),
);

table(
  'The adaptive team: its lead a minute, and the seconds of a game that it spends in each strategy',
  names.map((red) => {
    const ticks = Object.fromEntries(names.map((name) => [name, 0]));
    const leads = play({ blue: 'adaptive', red }, (world) => ticks[teamsIn(world).blue.strategy]++);
    const seconds = names.map((name) => [name, Math.round(ticks[name] / 10 / games)]);
    return { red, lead: shown(leads), ...Object.fromEntries(seconds) };
  }),
);
