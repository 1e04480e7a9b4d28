import type { CellVerbs } from '../query/cell-verbs.js';
import type { Discrete } from '../space/discrete.js';
import { bestPlaceNear } from './best-place.js';
import { countByCell } from './cell-counts.js';
import { meanCell, placesNear, randomEmptyPlaceNear, randomPlaceNear } from './places-near.js';
import { settleCells } from './settle-cells.js';

const VERBS: CellVerbs = {
  placesNear,
  randomPlaceNear,
  randomEmptyPlaceNear,
  bestPlaceNear,
  meanCell,
  countByCell,
  settleCells,
};

/** Gives a grid or a graph the queries and rules that a model in it needs. */
export function withCellVerbs<S extends Discrete>(space: S): S {
  space.verbs = VERBS;
  return space;
}
