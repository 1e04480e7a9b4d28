import type { Vector } from '../../base/vec.js';
import { cellsOf } from '../space/discrete.js';
import type { Place, Space } from '../space/space.js';
import type { Store } from '../storage/store.js';
import type { BestPlaceOptions, Score } from './best-place-options.js';
import type { Criteria } from './criteria.js';
import type { Search } from './search.js';
import type { SearchableTable } from './searchable-table.js';

/**
 * The queries and rules that need cells or nodes. `grid()` and `graph()` attach them to their spaces
 * from `discrete/verbs.ts`, so a program with neither leaves them out.
 */
export interface CellVerbs {
  placesNear(search: Search, radius: number): Place[];
  randomPlaceNear(search: Search, radius: number): Place;
  randomEmptyPlaceNear(search: Search, radius: number): Place | undefined;
  bestPlaceNear(
    search: Search,
    radius: number,
    score: Score,
    options?: BestPlaceOptions,
  ): Place | undefined;
  /** The mean of the results' cells, each counted the short way from the asker. */
  meanCell(search: Search): Vector;
  /** How many match, if counts by cell can tell without a search. */
  countByCell(search: Search, table: SearchableTable, criteria: Criteria): number | undefined;
  /** Ends a simultaneous stage. `elsewhere` gives a free cell, for a birth that has lost its own. */
  settleCells(store: Store, elsewhere: () => Place | undefined): void;
}

/** The verbs of a space that has cells. `what` names the caller in the error if it has none. */
export const cellVerbs = (space: Space, what: string): CellVerbs =>
  cellsOf(space, what).verbs as CellVerbs;
