/** The two halves of that sum. `attribute` follows `weigh`. */
export interface RoleSum {
  readonly cost: number;
  weigh(evidence: Float64Array, fits: Float64Array): void;
  attribute(evidence: Float64Array, weights: readonly number[], shares: Float64Array): void;
}
