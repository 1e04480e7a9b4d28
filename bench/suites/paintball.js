// What inference is worth in paintball. For the full study: node bench/suites/paintball.js 10000
import { run } from 'pincer';
import paintball, { STRATEGIES } from 'pincer/examples/paintball';
import { mean, table } from '../harness.js';

const seeds = Number(process.argv[2] ?? 600);
const percent = (share) => (100 * share).toFixed(1);

/** The mean, and half of its 95% interval. */
function estimate(values) {
  const centre = mean(values);
  const variance = mean(values.map((value) => (value - centre) ** 2));
  return { centre, half: 1.96 * Math.sqrt(variance / (values.length - 1)) };
}

const shown = ({ centre, half }) => `${percent(centre)} ± ${percent(half)}`;

function play(params, count, prefix = 'study') {
  const changes = { switches: 0, adaptations: 0 };
  const start = process.cpuUsage();
  const won = Array.from({ length: count }, (_, i) => {
    const match = run(paintball, { seed: `${prefix}-${i}`, params });
    while (!match.done)
      for (const { type, data } of match.step().events)
        if (type === 'decision' && data.team === 'blue' && data.choice !== 'ignore')
          changes[data.choice === 'adapt' ? 'adaptations' : 'switches'] += 1 / count;
    return match.metrics.won;
  });
  return { won, ...changes, ms: process.cpuUsage(start).user / 1000 / count };
}

const arms = Object.fromEntries(
  [
    ...[...STRATEGIES, 'oracle', 'adaptive'].map((team) => [team, { team }]),
    ...['inference', 'evaluation', 'selection'].map((without) => [
      `adaptive without ${without}`,
      { team: 'adaptive', without },
    ]),
  ].map(([name, params]) => [name, play(params, seeds)]),
);
const [best] = STRATEGIES.toSorted((a, b) => mean(arms[b].won) - mean(arms[a].won));
const lead = (name, over = best) => arms[name].won.map((won, i) => won - arms[over].won[i]);

table(
  `Against the switching opponent, on ${seeds} paired seeds, with 95% intervals`,
  Object.entries(arms).map(([team, { won, switches, adaptations, ms }]) => ({
    team,
    'won, %': shown(estimate(won)),
    [`points over ${best}`]: team === best ? '' : shown(estimate(lead(team))),
    switches,
    adaptations,
    'CPU ms a match': ms,
  })),
);

// The interval of the ratio is by the delta method.
const [gain, margin] = [lead('adaptive'), lead('oracle')];
const share = mean(gain) / mean(margin);
const { half } = estimate(gain.map((value, i) => (value - share * margin[i]) / mean(margin)));
console.log(`\nThe adaptive team gains ${shown({ centre: share, half })}% of the oracle's margin.`);
const evaluation = estimate(lead('adaptive', 'adaptive without evaluation'));
console.log(`Evaluation is worth ${shown(evaluation)} points to it.`);

const each = Math.ceil(seeds / 10);
table(
  `Won by the row against the column, %, in ${each} matches each`,
  STRATEGIES.map((team) => ({
    team,
    ...Object.fromEntries(
      STRATEGIES.map((opponent) => [
        opponent,
        Math.round(100 * mean(play({ team, opponent }, each, `${team}-${opponent}`).won)),
      ]),
    ),
  })),
);
