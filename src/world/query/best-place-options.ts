/** A layer, as a query sees one. */
export interface CellValues {
  readonly name: string;
  /** @internal Its values by cell, of which the asker reads those at `steps` from `centre`. */
  $around?(centre: number, steps: Int32Array): Float64Array;
}

/** The options of `bestPlaceNear`. */
export interface BestPlaceOptions {
  /** Whether to leave out the places that hold an agent. The default is false. */
  empty?: boolean;
  /** With these, the score is a function of their values at a place, which is faster. */
  layers?: readonly CellValues[];
}

export type Score = (...of: never[]) => number;
