/** Moments of matches, with their features and labels. */
export interface Examples {
  readonly features: readonly Float32Array[];
  readonly labels: readonly number[];
  readonly matches: readonly number[];
  readonly classes: number;
}
