// How close sensitivity analysis and calibration come to answers that are known.
import { math, model, Random, run } from 'pincer';
import { calibrate, sensitivity } from 'pincer/studies';
import epidemic from 'pincer/examples/epidemic';
import { table } from '../harness.js';
import { likeliestRates } from './sir-likelihood.js';
import sir from './sir-loop.js';

const seeds = (name, length = 20) => Array.from({ length }, (_, i) => `${name}${i}`);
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

const RANGES = { beta: { from: 0.1, to: 1.5 }, gamma: { from: 0.05, to: 1 } };
const NAMES = Object.keys(RANGES);
const ERROR = 0.05;
const CASES = [
  { people: 1000, beta: 0.7, gamma: 0.3, curves: 1 },
  { people: 3000, beta: 0.7, gamma: 0.3, curves: 1 },
  { people: 1000, beta: 0.7, gamma: 0.3, curves: 2 },
  { people: 1000, beta: 0.5, gamma: 0.25, curves: 1 },
];

/** Calibrates to one run of `epidemic`, with errors of measurement that it is not told of. */
async function trial(subject, seed, { curves, ...truth }) {
  const running = run(epidemic, { seed: `observed-${seed}`, params: truth });
  const random = new Random(seed, 'errors');
  const target = [];
  running.metrics$.subscribe(({ infected, attackRate }) =>
    target.push({
      tick: target.length,
      infected: Math.round(infected * random.normal(1, ERROR)),
      ...(curves === 2 && { attackRate: attackRate * random.normal(1, ERROR) }),
    }),
  );
  running.finish();
  const { people } = truth;
  const found = await calibrate(subject, { ranges: RANGES, params: { people }, target, seed });
  return { ...found, counts: target.map(({ infected }) => infected) };
}

export async function rates() {
  for (const truth of CASES) {
    const trials = [];
    for (const seed of seeds('outbreak', 40)) trials.push(await trial(sir, seed, truth));
    const estimates = {
      best: ({ params }) => params,
      closest: ({ closest }) => closest.params,
      'likelihood of infected': ({ counts }) => likeliestRates(counts, truth.people, ERROR),
    };
    table(
      `The rates of epidemic, for ${JSON.stringify(truth)}`,
      Object.entries(estimates).map(([method, of]) => {
        const errors = trials
          .map(of)
          .map((one) => NAMES.map((name) => one[name] / truth[name] - 1));
        const percent = (i) => errors.map((one) => 100 * one[i]);
        return {
          method,
          'both within 10%': count(errors, (one) => largest(one) <= 0.1),
          ...Object.fromEntries(
            NAMES.flatMap((name, i) => [
              [`rms % of ${name}`, Math.hypot(...percent(i)) / Math.sqrt(errors.length)],
              [`bias % of ${name}`, percent(i).reduce((a, b) => a + b) / errors.length],
            ]),
          ),
        };
      }),
    );
    table(
      'Their 90% intervals',
      NAMES.map((name, i) => ({
        name,
        cover: count(
          trials.map(({ posterior }) => posterior.marginals[i]),
          ({ low, high }) => low <= truth[name] && truth[name] <= high,
        ),
      })),
    );
  }
}

/** The time that a calibration of `epidemic` itself takes, on every core. */
export async function duration() {
  const start = performance.now();
  const { params } = await trial('epidemic', 'outbreak0', CASES[1]);
  const seconds = (performance.now() - start) / 1000;
  table('A calibration of epidemic to one curve', [
    { people: params.people, seconds, beta: params.beta, gamma: params.gamma },
  ]);
}
