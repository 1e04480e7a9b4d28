/** A segment in the middle of an update. Strategy s has the probability `weights[s] × fits[s]`. */
export interface WeighedSegment {
  since: number;
  readonly weights: number[];
  readonly evidence: readonly number[];
  readonly fits: Float64Array;
  mass: number;
}

const LEAST_FIT = 1e-150;

/**
 * Mixture reduction: removes one segment, and hands its probability to a neighbour. No strategy
 * gains or loses, and only the evidence about roles changes. So the one to go is the least in
 * probability times χ² distance from its neighbour.
 */
export function mergeSegments(segments: WeighedSegment[]): void {
  let [least, from, to] = [Infinity, 0, 1];
  for (let k = 0; k < segments.length - 1; k++) {
    const [older, younger] = [segments[k], segments[k + 1]];
    const apart = distance(older.evidence, younger.evidence);
    // A younger segment allows all that an older one does, but not the reverse.
    if (older.mass * apart < least) [least, from, to] = [older.mass * apart, k, k + 1];
    if (younger.mass * apart < least && admits(older, younger))
      [least, from, to] = [younger.mass * apart, k + 1, k];
  }
  const [gone, heir] = [segments[from], segments[to]];
  for (let s = 0; s < gone.weights.length; s++) {
    if (gone.weights[s] === 0) continue;
    let k = to;
    while (k < segments.length - 1 && segments[k].fits[s] < LEAST_FIT) k++;
    const { weights, fits } = segments[k];
    if (fits[s] >= LEAST_FIT) weights[s] += (gone.weights[s] * gone.fits[s]) / fits[s];
  }
  if (gone.mass > heir.mass) heir.since = gone.since;
  heir.mass += gone.mass;
  segments.splice(from, 1);
}

const admits = (heir: WeighedSegment, { weights }: WeighedSegment): boolean =>
  weights.every((weight, s) => weight === 0 || heir.fits[s] >= LEAST_FIT);

function distance(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let c = 0; c < a.length; c++) sum += ((a[c] - b[c]) * (a[c] - b[c])) / (a[c] + b[c] + 1e-9);
  return sum;
}
