// How close sensitivity analysis and calibration come to answers that are known.
import { math, model, Random, run } from 'pincer';
import { calibrate, sensitivity } from 'pincer/studies';
import epidemic from 'pincer/examples/epidemic';
import { median, table } from '../harness.js';
import { likeliestRates } from './sir-likelihood.js';

const seeds = (name) => Array.from({ length: 20 }, (_, i) => `${name}${i}`);
const formula = (params, y) =>
  model('formula', params, (given, random) => {
    const value = y(given, random);
    return { stages: [], until: () => true, metrics: { y: () => value } };
  });
const largest = (values) => Math.max(...values.map(Math.abs));
const count = (values, holds) => `${values.filter(holds).length} of ${values.length}`;

export async function ishigami() {
  const { sin } = math;
  const f = formula({ a: 0, b: 0, c: 0 }, ({ a, b, c }) => {
    return sin(a) + 7 * sin(b) ** 2 + 0.1 * c ** 4 * sin(a);
  });
  const exact = { first: [0.3139, 0.4424, 0], total: [0.5576, 0.4424, 0.2437] };
  const turn = { from: -Math.PI, to: Math.PI };
  const options = { ranges: { a: turn, b: turn, c: turn }, metric: 'y', samples: 4096 };
  const indices = [];
  for (const seed of seeds('ishigami'))
    (await sensitivity(f, { ...options, seed })).forEach((row, i) => {
      for (const [name, truth] of Object.entries(exact))
        indices.push([row[name], ...row[`${name}Interval`]].map((value) => value - truth[i]));
    });
  table("Ishigami's six indices from 4,096 base samples, with 20 seeds", [
    {
      'largest error': largest(indices.map(([error]) => error)),
      'intervals that cover': count(indices, ([, low, high]) => low <= 0 && high >= 0),
    },
  ]);
}

export async function normal() {
  const noisy = formula({ mu: 0 }, ({ mu }, random) => random.normal(mu, 0.5));
  const options = { ranges: { mu: { mean: 0, sd: 1 } }, target: [{ y: 2 }] };
  const found = [];
  for (const seed of seeds('normal'))
    found.push(...(await calibrate(noisy, { ...options, seed })).posterior.marginals);
  table('The posterior of a normal mean, which is 1.6 ± 0.447, with 20 seeds', [
    {
      'within 0.07 and 0.08': count(
        found,
        ({ mean, sd }) => Math.abs(mean - 1.6) <= 0.07 && Math.abs(sd - 0.447) <= 0.08,
      ),
      'largest error of the mean': largest(found.map(({ mean }) => mean - 1.6)),
      'of the deviation': largest(found.map(({ sd }) => sd - Math.sqrt(0.2))),
    },
  ]);
}

const TRUTH = { beta: 0.5, gamma: 0.25 };
const RANGES = { beta: { from: 0.1, to: 1.5 }, gamma: { from: 0.05, to: 1 } };
const [PEOPLE, ERROR] = [1000, 0.05];

/** Calibrates to one run's curves, with errors of measurement that it is not told of. */
export async function trial(seed, metrics, workers) {
  const running = run(epidemic, { seed: `observed-${seed}`, params: { ...TRUTH, people: PEOPLE } });
  const random = new Random(seed, 'errors');
  const target = [];
  running.metrics$.subscribe(({ infected, attackRate }) =>
    target.push({
      tick: target.length,
      infected: Math.round(infected * random.normal(1, ERROR)),
      ...(metrics.includes('attackRate') && { attackRate: attackRate * random.normal(1, ERROR) }),
    }),
  );
  running.finish();
  const counts = target.map(({ infected }) => infected);
  const start = performance.now();
  const options = { ranges: RANGES, params: { people: PEOPLE }, target, seed, workers };
  const { params, closest, posterior } = await calibrate('epidemic', options);
  return {
    seconds: (performance.now() - start) / 1000,
    marginals: posterior.marginals,
    estimates: {
      'best fit': params,
      'least squares alone': closest.params,
      "the equations' likelihood of infected": likeliestRates(counts, PEOPLE, ERROR),
    },
  };
}

export function summarise(trials, metrics) {
  const names = Object.keys(TRUTH);
  table(
    `The rates of epidemic from ${metrics.join(' and ')}, in a median of ${median(trials.map(({ seconds }) => seconds)).toFixed(0)} s`,
    Object.keys(trials[0].estimates).map((method) => {
      const errors = trials.map(({ estimates }) =>
        names.map((name) => estimates[method][name] / TRUTH[name] - 1),
      );
      const typical = (i) =>
        (100 * Math.hypot(...errors.map((one) => one[i]))) / Math.sqrt(errors.length);
      return {
        method,
        'both within 10%': count(errors, (one) => largest(one) <= 0.1),
        ...Object.fromEntries(names.map((name, i) => [`rms % of ${name}`, typical(i)])),
      };
    }),
  );
  table(
    'Their 90% intervals',
    names.map((name, i) => ({
      name,
      cover: count(
        trials.map(({ marginals }) => marginals[i]),
        ({ low, high }) => low <= TRUTH[name] && TRUTH[name] <= high,
      ),
    })),
  );
}

export async function rates() {
  for (const metrics of [['infected'], ['infected', 'attackRate']]) {
    const trials = [];
    for (const seed of seeds('trial')) trials.push(await trial(seed, metrics));
    summarise(trials, metrics);
  }
}
