import { fail } from '../../../base/errors.js';
import { fromUnit } from '../shared/ranges.js';
import type { StudyRuns } from '../shared/runs.js';

/**
 * A metric at the points of one base sample, as two means over separate seeds. Chance is independent
 * between the two, so it cancels from the average of their products.
 */
export type Halves = readonly [readonly number[], readonly number[]];

/** One metric's values at all the points of a layout. */
export interface Outputs {
  /** The base samples that have all their values. */
  readonly samples: readonly { readonly sample: number; readonly halves: Halves }[];
  /** The variance of one run, for each unit of the mean square difference between the halves. */
  readonly noiseScale: number;
}

/** Where a method samples the unit cube. */
export interface SamplingLayout {
  readonly samples: number;
  /** The points of a base sample in the unit cube. Each sample has as many, and they share seeds. */
  pointsOf(sample: number): number[][];
}

/** Leaving out more of the base samples than this would bias the result. */
const MAX_MISSING = 0.02;

/** Runs the layout, with `replications` seeds for each point if the metrics depend on the seed. */
export async function outputsOf(
  runs: StudyRuns,
  metrics: readonly string[],
  layout: SamplingLayout,
  replications: number,
): Promise<Outputs[]> {
  const { samples } = layout;
  const size = layout.pointsOf(0).length;
  const sums = metrics.map(() => [0, 1].map(() => new Float64Array(samples * size)));
  /** Makes one replication of the points from `from` up to `to` of every sample. */
  const make = (replication: number, from: number, to: number): Promise<void> => {
    const place = (index: number): [number, number] => [
      Math.floor(index / (to - from)),
      from + (index % (to - from)),
    ];
    let latest = { sample: -1, points: [] as number[][] };
    return runs.make(
      samples * (to - from),
      (index) => {
        const [sample, i] = place(index);
        if (sample !== latest.sample) latest = { sample, points: layout.pointsOf(sample) };
        return { point: fromUnit(runs.scales, latest.points[i]), label: `p${sample}`, replication };
      },
      (result, index) => {
        const [sample, i] = place(index);
        metrics.forEach(
          (name, m) =>
            (sums[m][replication % 2][sample * size + i] += result.metrics?.[name] ?? NaN),
        );
      },
    );
  };

  await make(0, 0, size);
  await make(1, 0, 1);
  const noisy = sums.some(([one, other]) =>
    one.some((value, i) => i % size === 0 && !Object.is(value, other[i])),
  );
  if (noisy) for (let i = 1; i < replications; i++) await make(i, i === 1 ? 1 : 0, size);
  const counts = noisy ? [Math.ceil(replications / 2), Math.floor(replications / 2)] : [1, 1];

  return sums.map((halves, m) => {
    const half = (sample: number, i: number): number[] =>
      Array.from(
        halves[noisy ? i : 0].subarray(sample * size, (sample + 1) * size),
        (sum) => sum / counts[i],
      );
    const all = Array.from({ length: samples }, (_, sample) => ({
      sample,
      halves: [half(sample, 0), half(sample, 1)] as const,
    }));
    const whole = all.filter(({ halves }) => halves.flat().every(Number.isFinite));
    const missing = `${samples - whole.length} of ${samples} samples lack a finite "${metrics[m]}".`;
    if (whole.length < samples * (1 - MAX_MISSING))
      fail(
        `${missing} ${runs.firstLoss || 'Narrow the ranges, or choose a metric that every run has.'}`,
      );
    if (whole.length < samples) runs.notice(`${missing} They are left out.`);
    return { samples: whole, noiseScale: 1 / (1 / counts[0] + 1 / counts[1]) };
  });
}
