/** Why a decider chose as it did. */
export interface Reason {
  /** The way of deciding, such as `machine` or `rules`. */
  readonly by: string;
  /** The name of the decider that gives it, if that has one. */
  readonly name?: string;
  /** One line for a person. */
  readonly summary: string;
  /** The same as data. */
  readonly detail?: unknown;
}

/** What one agent's chains did in one tick. */
export interface Trace {
  /** The tick in which they ran. */
  readonly tick: number;
  /** The agent's id. */
  readonly id: number;
  /**
   * Each operator that ran, and what it passed on (`undefined` for nothing). An operator keeps its
   * `id` from tick to tick. Ids rise in the order of declaration, but are below 0 for an operator
   * that is declared in another's callback.
   */
  readonly steps: {
    readonly id: number;
    readonly operator: string;
    readonly value: unknown;
    /** The name or the code of the test that stopped a value here. */
    readonly failed?: string;
  }[];
  /** What its deciders gave to `explain`, in order. */
  readonly reasons: Reason[];
}
