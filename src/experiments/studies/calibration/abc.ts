/** Sequential approximate Bayesian computation, by adaptive importance sampling. */
import { fail } from '../../../base/errors.js';
import { average, dot, minus, sum } from '../../../base/lists.js';
import { exp, TAU } from '../../../base/math.js';
import { Random } from '../../../base/random.js';
import { cholesky, times, whiten } from '../../../base/statistics/cholesky.js';
import { meanOf, scatter, type RealVector } from '../../../base/statistics/matrix.js';
import { weightedQuantile } from '../../../base/statistics/quantile.js';
import { fromUnit, reflected, type Scale } from '../shared/ranges.js';
import { adjusted } from './adjust.js';
import type { Noise } from './noise.js';
import type { Simulator } from './simulator.js';
import type { TargetValues } from './target.js';

/** Weighted points that stand for the posterior. */
export interface WeightedSample {
  readonly points: readonly RealVector[];
  /** They add up to 1. */
  readonly weights: RealVector;
}

interface Proposal {
  draw(random: Random): RealVector;
  density(point: RealVector): number;
}

const [MIN_GENERATIONS, MAX_GENERATIONS] = [4, 15];
/** The share of the sample, from its closest run, round which the next generation is drawn. */
const ELITE = 0.25;
/** It ends when a generation has left the sample over this share of its width in every direction. */
const SETTLED = 0.85;
/** Or when the sample is narrower than this share of every range. */
const TOLERANCE = 1e-4;
/** A longer series is compared by the means of this many stretches. */
const MAX_STRETCHES = 48;
/** No summary's unit is under this share of the largest in its series. */
const MIN_UNIT = 0.1;

/**
 * Each generation draws from a normal distribution round the closest runs so far, with twice their variance. The
 * sample is the closest runs of all generations, weighted by the prior over the mixture of their
 * proposals (Cornuet and others, 2012). Distances adapt to each generation's spread (Prangle, 2017).
 */
export async function abc(
  simulator: Simulator,
  noise: Noise,
  particles: number,
): Promise<WeightedSample> {
  const { runs, target } = simulator;
  const { scales } = runs;
  const random = new Random(runs.seed, 'posterior');
  const observed = summaryOf(target.values);
  const prior = priorOf(scales);
  const proposals: { proposal: Proposal; draws: number }[] = [];
  const made: { point: RealVector; summary: TargetValues }[] = [];
  let widths: RealVector = [];
  for (let proposal = prior, generation = 0; ; generation++) {
    const points: RealVector[] = [];
    let draws = 0;
    for (; points.length < 2 * particles && draws < 2000 * particles; draws++) {
      const point = proposal.draw(random);
      if (scales.every(({ low, high }, i) => point[i] >= low && point[i] <= high))
        points.push(point);
    }
    proposals.push({ proposal, draws });
    const summaries = await simulator.once(points, `abc${generation}`, (values) =>
      summaryOf(noise(values, random)),
    );
    const latest = summaries.flatMap((summary, i) =>
      summary ? [{ point: points[i], summary }] : [],
    );
    for (const one of latest) made.push(one);
    if (latest.length < particles / 10)
      fail(
        `Only ${latest.length} of ${points.length} runs had all of the target's values. ${simulator.fault}`,
      );

    const units = unitsOf(latest.map(({ summary }) => summary));
    const kept = made
      .map((one) => {
        const gaps = minus(one.summary.flat(), observed.flat()).map((gap, i) => gap / units[i]);
        return { ...one, gaps, distance: dot(gaps, gaps) };
      })
      .sort((a, b) => a.distance - b.distance)
      .slice(0, particles);
    const ratios = kept.map(
      ({ point }) =>
        prior.density(point) / sum(proposals.map((one) => one.draws * one.proposal.density(point))),
    );
    const closest = (count: number): WeightedSample => {
      const total = sum(ratios.slice(0, count));
      return {
        points: kept.slice(0, count).map(({ point }) => point),
        weights: ratios.slice(0, count).map((ratio) => ratio / total),
      };
    };
    const sample = closest(particles);
    const before = widths;
    widths = shapeOf(sample, 1).map((row, i) => row[i]);
    const settled = widths.every((width, i) => width > SETTLED * before[i] || width < TOLERANCE);
    if ((settled && generation + 1 >= MIN_GENERATIONS) || generation + 1 === MAX_GENERATIONS) {
      const moved = adjusted(
        sample.points,
        kept.map(({ gaps }) => gaps),
        sample.weights,
      );
      return { ...sample, points: moved.map((point) => reflected(scales, point)) };
    }
    proposal = around(closest(Math.max(ELITE * particles, 10 * scales.length)));
  }
}

const priorOf = (scales: readonly Scale[]): Proposal => ({
  draw: (random) =>
    fromUnit(
      scales,
      scales.map(() => random.next()),
    ),
  density: (point) => scales.reduce((product, scale, i) => product * scale.density(point[i]), 1),
});

/** The Cholesky factor of a multiple of the sample's covariance. */
function shapeOf({ points, weights }: WeightedSample, multiple: number): number[][] {
  const mean = meanOf(points, weights);
  return cholesky(
    scatter(
      points.map((point) => minus(point, mean)),
      weights.map((weight) => multiple * weight),
    ),
  );
}

function around(sample: WeightedSample): Proposal {
  const [mean, lower] = [meanOf(sample.points, sample.weights), shapeOf(sample, 2)];
  const volume = lower.reduce((product, row, i) => product * row[i] * Math.sqrt(TAU), 1);
  return {
    draw: (random) =>
      times(
        lower,
        mean.map(() => random.normal()),
      ).map((step, i) => mean[i] + step),
    density(point) {
      const z = whiten(lower, minus(point, mean));
      return exp(-dot(z, z) / 2) / volume;
    },
  };
}

const summaryOf = (values: TargetValues): TargetValues =>
  values.map((part) => {
    const count = Math.min(part.length, MAX_STRETCHES);
    const edge = (i: number): number => Math.floor((i * part.length) / count);
    return Array.from({ length: count }, (_, i) => average(part.slice(edge(i), edge(i + 1))));
  });

/** Each summary's mean distance from its median. */
const unitsOf = (summaries: readonly TargetValues[]): number[] =>
  summaries[0].flatMap((first, part) => {
    const spreads = first.map((_, i) => {
      const values = summaries.map((summary) => summary[part][i]);
      const median = weightedQuantile(values, 0.5);
      return average(values.map((value) => Math.abs(value - median)));
    });
    const floor = MIN_UNIT * Math.max(...spreads);
    // A summary that is the same in every run cannot tell runs apart.
    return spreads.map((spread) => Math.max(spread, floor) || Infinity);
  });
