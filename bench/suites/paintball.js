// What adapting is worth in paintball. For the full study: node bench/suites/paintball.js 1200
// Parts may follow the number: unseen, switching, adaptive, strange, wet, scouting, timing.
import { model, run } from 'pincer';
import paintball, { game, player, strategies, switching, widened } from 'pincer/examples/paintball';
import { scouting, team, teamsIn } from 'pincer/strategy';
import { mean, quantile, table } from '../harness.js';

const seeds = Number(process.argv[2] ?? 200);
const FIXED = Object.keys(widened);
const percent = (share) => (100 * share).toFixed(1);

/** The mean, and half of its 95% interval. `t` is the quantile for a few values. */
function shown(values, t = 1.96) {
  const centre = mean(values);
  const variance = mean(values.map((value) => (value - centre) ** 2));
  return `${percent(centre)} ± ${percent(t * Math.sqrt(variance / (values.length - 1)))}`;
}

/** Each match's result, and red's line-up as it began. Every team meets the same seeds. */
function play(params, count) {
  return Array.from({ length: count }, (_, i) => {
    const match = run(paintball, { seed: `study-${i}`, params });
    const lineup = teamsIn(match.step()).red.policies.toSorted().join();
    return { lineup, won: match.finish().metrics.won };
  });
}

const results = (matches) => matches.map(({ won }) => won);

/** In each match, the result of the strategy that did best against that line-up, which flatters it. */
function hindsight(fixed) {
  const totals = fixed.map((matches) => {
    const total = new Map();
    for (const { lineup, won } of matches) total.set(lineup, (total.get(lineup) ?? 0) + won);
    return total;
  });
  return fixed[0].map(({ lineup }, i) => {
    const wins = totals.map((total) => total.get(lineup));
    return fixed[wins.indexOf(Math.max(...wins))][i].won;
  });
}

function compare(title, params, count, { without = [], more = [], inHindsight = false } = {}) {
  const fixed = FIXED.map((name) => play({ ...params, 'team.blue': name }, count));
  const means = fixed.map((matches) => mean(results(matches)));
  const best = means.indexOf(Math.max(...means));
  const arms = [
    ...['adaptive', 'counting', ...more].map((team) => [
      team,
      results(play({ ...params, team }, count)),
    ]),
    ...without.map((engine) => [
      `without ${engine}`,
      results(play({ ...params, without: engine }, count)),
    ]),
    [`${FIXED[best]}, the best fixed`, results(fixed[best])],
    ...(inHindsight ? [['the best reply in hindsight', hindsight(fixed)]] : []),
  ];
  const [[, adaptive]] = arms;
  table(
    `${title}: ${count} paired seeds, with 95% intervals`,
    arms.map(([team, won]) => ({
      team,
      'won, %': shown(won),
      "adaptive's lead": won === adaptive ? '' : shown(won.map((value, i) => adaptive[i] - value)),
    })),
  );
}

/** Series of 200 matches that start with no library and no payoffs. */
function scouted() {
  const series = Array.from({ length: 16 }, (_, s) => {
    let scout = scouting();
    return Array.from({ length: 200 }, (_, i) => {
      const { inference, selection } = scout;
      const blue = team('blue', {
        members: player,
        strategies,
        inference: { red: inference },
        selection,
      });
      const match = run(model('series', game(blue, switching())), { seed: `series-${s}-${i}` });
      const views = [];
      match.world$.subscribe((snapshot) => views.push(blue.get(snapshot)));
      const { won } = match.finish().metrics;
      scout = scout.after(views, won);
      return won;
    });
  });
  table(
    'From nothing, against switching: 16 series, with 95% intervals over series',
    [0, 50, 100, 150].map((from) => ({
      matches: `${from + 1} to ${from + 50}`,
      'won, %': shown(
        series.map((won) => mean(won.slice(from, from + 50))),
        2.131,
      ),
    })),
  );
}

/** A whole tick holds blue's three engines, and so bounds a decision. */
function timed() {
  const ticks = [];
  for (let i = 0; i < 150; i++) {
    const match = run(paintball, { seed: `timed-${i}`, params: { opponent: 'lineup' } });
    while (!match.done) {
      const start = performance.now();
      match.step();
      if (i >= 50) ticks.push(performance.now() - start);
    }
  }
  table('A whole tick, with the ten players, in ms', [
    { median: quantile(ticks, 0.5), '99th percentile': quantile(ticks, 0.99) },
  ]);
}

const half = Math.ceil(seeds / 2);
const parts = {
  unseen: () => compare('Unseen line-ups', { opponent: 'lineup' }, seeds, { inHindsight: true }),
  switching: () => compare('Switching', {}, half, { more: ['oracle'] }),
  adaptive: () => compare('An adaptive red', { opponent: 'adaptive' }, Math.ceil(seeds / 5)),
  strange: () => compare('Strange policies', { opponent: 'lineup', lineup: 'strange' }, half),
  wet: () =>
    compare('Unseen line-ups in the wet', { opponent: 'lineup', weather: 'wet' }, half, {
      without: ['evaluation'],
    }),
  scouting: scouted,
  timing: timed,
};
const wanted = process.argv.slice(3);
for (const name of wanted.length > 0 ? wanted : Object.keys(parts)) parts[name]();
