/** The cell or node around an asker that has the greatest score. */
import { fail, inRange, show, trueOrFalse } from '../../base/errors.js';
import { callable, checkOptions } from '../../base/options.js';
import { dot, type Vector } from '../../base/vec.js';
import type { BestPlaceOptions, CellValues, Score } from '../query/best-place-options.js';
import type { Discrete } from '../space/discrete.js';
import type { Place } from '../space/space.js';
import { isOpen } from '../query/places.js';
import type { Search } from '../query/search.js';

const CHECKS = { empty: trueOrFalse, layers: checkLayers };
const NO_OPTIONS = {};
/** The options that were checked last. Most turns pass the same object, which is then not checked again. */
let checked: BestPlaceOptions = NO_OPTIONS;

/** Of equals it takes the nearest, and of those a random one. */
export function bestPlaceNear(
  search: Search,
  radius: number,
  score: Score,
  options: BestPlaceOptions = NO_OPTIONS,
): Place | undefined {
  const { scope } = search;
  const space = search.space as Discrete;
  callable(score, 'The score of bestPlaceNear()');
  if (options !== checked) checked = checkOptions(options, 'bestPlaceNear()', CHECKS);
  const { empty, layers } = options;
  const counts = empty ? scope.occupied().counts : undefined;
  // `score` may ask queries of its own, which reuse the search.
  const point = search.origin();
  const centre = space.cellAt(point);
  const steps = space.around(point, inRange(radius, 'A radius', 0));
  const values = layers?.map((layer) => (layer as Required<CellValues>).$around(centre, steps));
  const rate = score as (...of: unknown[]) => number;
  const first = values?.[0];
  const second = values?.length === 2 ? values[1] : undefined;
  const equals: number[] = [];
  let tied = 0;
  let top = -Infinity;
  for (let i = 0; i < steps.length; i++) {
    const cell = centre + steps[i];
    if (counts !== undefined && counts[cell] > 0) continue;
    if (space.terrain !== undefined && !isOpen(space, space.placeOf(cell))) continue;
    const value =
      first === undefined
        ? rate(space.placeOf(cell))
        : second !== undefined
          ? rate(first[cell], second[cell])
          : rateAll(rate, values as Float64Array[], cell);
    if (typeof value !== 'number' || value !== value) inRange(value, "A place's score", -Infinity);
    if (value < top) continue;
    if (value > top) tied = 0;
    top = value;
    equals[tied++] = cell;
  }
  if (tied > 1) tied = keepNearest(space, centre, equals, tied);
  return tied === 0 ? undefined : space.placeOf(equals[tied > 1 ? scope.random.int(tied) : 0]);
}

const rateAll = (
  rate: (...of: number[]) => number,
  values: Float64Array[],
  cell: number,
): number =>
  values.length === 1 ? rate(values[0][cell]) : rate(...values.map((layer) => layer[cell]));

/** Moves the nearest of the first `count` cells to the front, and says how many they are. */
function keepNearest(space: Discrete, centre: number, cells: number[], count: number): number {
  const from = space.placeOf(centre);
  let nearest = Infinity;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const way = straightWay(space, from, space.placeOf(cells[i]));
    if (way < nearest) kept = 0;
    if (way > nearest) continue;
    nearest = way;
    cells[kept++] = cells[i];
  }
  return kept;
}

/** A measure that grows with the straight distance, or on a graph with the links between. */
function straightWay(space: Discrete, from: Place, to: Place): number {
  if (typeof from === 'number') return space.distance(from, to);
  const offset = space.offset(from, to as Vector);
  // Between hexagons the square is a whole number, but for rounding.
  return Math.round(dot(offset, offset));
}

function checkLayers(layers: readonly CellValues[], what: string): void {
  if (!Array.isArray(layers) || layers.length === 0 || !layers.every(isLayer))
    fail(`${what} must be a list of one or more layers, not ${show(layers)}.`);
}

const isLayer = (given: CellValues | undefined): boolean => given?.$around !== undefined;
