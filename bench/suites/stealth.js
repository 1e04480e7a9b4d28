// What adapting gains the stealth squad. For the docs' 250 games a cell: node bench/suites/stealth.js 250
import { model, run } from 'pincer';
import stealth from 'pincer/examples/stealth';
import { teamsIn } from 'pincer/strategy';
import { mean, table } from '../harness.js';

const each = Number(process.argv[2] ?? 30);
const STYLES = ['runner', 'sneak', 'trickster'];
const SQUADS = {
  adaptive: { squad: 'adaptive' },
  hunt: { squad: 'hunt' },
  hold: { squad: 'hold' },
  patrol: { squad: 'patrol' },
  // Of the twelve ways to mix the three policies, this did best on the tuning seeds.
  mixed: { 'team.squad': ['sentry', 'hunter', 'hunter', 'watchman'] },
};

/** A squad that hunts, and after six seconds holds, whatever it meets. The adaptive one does so if all is quiet. */
const scheduled = model('stealth', { player: 'sneak' }, ({ player }) => {
  const game = stealth.build({ player, squad: 'hunt' });
  const [squad] = game.stages;
  const schedule = (world) => world.tick === 122 && squad.order(world, 'hold');
  return { ...game, stages: [squad, schedule, game.stages.slice(1)] };
});

/** The mean in percent, with half the width of its 95% interval. */
function estimate(values) {
  const centre = mean(values);
  const error = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
  return `${(100 * centre).toFixed(1)} ± ${(196 * error).toFixed(1)}`;
}

/** Every squad meets the same seeds, so that their games can be compared in pairs. */
const play = (params, game = stealth) =>
  STYLES.flatMap((player) =>
    Array.from({ length: each }, (_, i) => {
      const options = { seed: `study-${player}-${i}`, params: { player, ...params } };
      const { snapshot, metrics } = run(game, options).finish();
      const belief = teamsIn(snapshot).squad.rivals.thief?.belief;
      return { player, ...metrics, named: +(belief?.[player] > 0.5) };
    }),
  );

const games = Object.fromEntries(
  Object.entries(SQUADS).map(([name, params]) => [name, play(params)]),
);
games.scheduled = play({}, scheduled);

const byStyle = (played, metric) => {
  const of = (some) => estimate(some.map((game) => game[metric]));
  const cells = STYLES.map((style) => [style, of(played.filter(({ player }) => player === style))]);
  return { ...Object.fromEntries(cells), all: of(played) };
};

for (const metric of ['caught', 'escaped'])
  table(
    `Percent ${metric}, ${each} games of each style`,
    Object.entries(games).map(([squad, played]) => ({
      squad,
      ...byStyle(played, metric),
      'adaptive less this': estimate(
        played.map((game, i) => games.adaptive[i][metric] - game[metric]),
      ),
    })),
  );
table(
  "Percent of the adaptive squad's games that end with over half its belief on the true style",
  [byStyle(games.adaptive, 'named')],
);
