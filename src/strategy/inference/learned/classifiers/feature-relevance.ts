/**
 * Which features tell labels apart. Moments of one match are much alike, so a feature that only tells
 * matches apart, such as where they happened, would pass for evidence if each moment counted.
 */
import { groups } from '../../../../base/groups.js';
import type { Examples } from './examples.js';

/** One match's time under one label, with the mean of each feature over its moments. */
export interface EpisodeMeans {
  readonly match: number;
  readonly label: number;
  readonly means: Float64Array;
}

/** A profile for each match and label among the examples in `rows`. */
export function profilesOf(
  { features, labels, matches, classes }: Examples,
  rows: Iterable<number>,
): EpisodeMeans[] {
  return groups(rows, (i) => matches[i] * classes + labels[i]).map((own) => {
    const means = new Float64Array(features[0].length);
    for (const i of own)
      for (let f = 0; f < means.length; f++) means[f] += features[i][f] / own.length;
    return { match: matches[own[0]], label: labels[own[0]], means };
  });
}

/** For each feature, the share of its variance among matches that labels explain beyond chance: Kelley's ε². */
export function relevanceOf(profiles: readonly EpisodeMeans[], width: number): Float64Array {
  const classes = groups(profiles, ({ label }) => label);
  const [sums, squares, explained] = [0, 0, 0].map(() => new Float64Array(width));
  if (profiles.length <= classes.length) return sums;
  for (const members of classes) {
    const own = new Float64Array(width);
    for (const { means } of members)
      for (let f = 0; f < width; f++) {
        own[f] += means[f];
        squares[f] += means[f] * means[f];
      }
    for (let f = 0; f < width; f++) {
      sums[f] += own[f];
      explained[f] += (own[f] * own[f]) / members.length;
    }
  }
  return sums.map((sum, f) => {
    const all = (squares[f] - (sum * sum) / profiles.length) / (profiles.length - 1);
    const within = (squares[f] - explained[f]) / (profiles.length - classes.length);
    return all > 1e-10 ? Math.max(0, 1 - within / all) : 0;
  });
}
