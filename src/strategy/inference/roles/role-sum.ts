/** A sum over who has which role. `evidence` has a row for each agent and a column for each policy. */
export interface RoleSum {
  /** About how many multiplications a sum takes. */
  readonly cost: number;
  /** Writes each strategy's fit: the mean, over all assignments of its roles, of the product of evidence. */
  weigh(evidence: Float64Array, fits: Float64Array): void;
  /** After `weigh`, adds to each cell of `shares` the part of Σ weight × fit in which that agent has that policy. */
  attribute(evidence: Float64Array, weights: readonly number[], shares: Float64Array): void;
}
