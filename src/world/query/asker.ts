/**
 * The verbs of a query, as methods that agents, the world and snapshots inherit.
 *
 * To add a query:
 * 1. Write a function of a `Search` in this folder. It calls `select`, and reads its answer from
 *    `search.results`. `nearest` in `neighbours.ts` is the shortest that gives an agent, and `extreme`
 *    in `totals.ts` shows how to read a field. Read a column's `seen` and not its `data`, so that a
 *    simultaneous stage sees the world as it began.
 * 2. Add a method here that calls it: to `Asker` if it needs no place, and otherwise to `PlacedAsker`.
 * 3. Give it its type and its doc comment in `../agent.ts`, in `Questions` or `Vantage`.
 * 4. To offer it in `sense` too, add it to `streams/operators/sensors.ts`, and export it from
 *    `streams/index.ts`.
 * 5. Test it against brute force in `test/world/queries.test.ts`, and run `npm run reference`.
 *
 * No kind may have a field with the name of a verb, so choose a name that no model would give a field.
 */
import { inRange } from '../../base/errors.js';
import { isObject } from '../../base/plain.js';
import type { Vector } from '../../base/vec.js';
import type { Place } from '../space/space.js';
import type { BestPlaceOptions, Score } from './best-place-options.js';
import { cellVerbs } from './cell-verbs.js';
import { count } from './count.js';
import type { QueryInput, Sought } from './criteria.js';
import { foldNear, near, nearest, randomOne, randomSample } from './neighbours.js';
import { placeOf, type Located } from './places.js';
import type { Search } from './search.js';
import type { Fold } from './searchable-table.js';
import { extreme, total } from './totals.js';

/** What can be asked with or without a place: by an agent, the world or a snapshot. */
export abstract class Asker {
  /** @internal A search that starts from here. */
  abstract $search(): Search;

  count(kinds: Sought, query: QueryInput): number {
    return count(this.$search(), kinds, query);
  }

  sum(kinds: Sought, field: string, query: QueryInput): number | Vector {
    return total(this.$search(), kinds, field, query, 'sum');
  }

  mean(kinds: Sought, field: string, query: QueryInput): number | Vector {
    return total(this.$search(), kinds, field, query, 'mean');
  }

  leastBy(kinds: Sought, field: string, query: QueryInput): object | undefined {
    return extreme(this.$search(), kinds, field, query, 'least');
  }

  greatestBy(kinds: Sought, field: string, query: QueryInput): object | undefined {
    return extreme(this.$search(), kinds, field, query, 'greatest');
  }

  randomOne(kinds: Sought, query: QueryInput): object | undefined {
    return randomOne(this.$search(), kinds, query);
  }

  randomSample(kinds: Sought, size: number, query: QueryInput): object[] {
    return randomSample(this.$search(), kinds, size, query);
  }
}

/** What can be asked from a place. */
export abstract class PlacedAsker extends Asker {
  near(kinds: Sought, query: QueryInput): object[] {
    return near(this.$search(), kinds, query);
  }

  nearest(kinds: Sought, query: QueryInput): object | undefined {
    return nearest(this.$search(), kinds, query);
  }

  foldNear(kinds: Sought, query: QueryInput, initial: unknown, next: Fold): unknown {
    return foldNear(this.$search(), kinds, query, initial, next, this);
  }

  offsetTo(to: Located): Vector {
    const search = this.$search();
    return search.space.offset(search.place() as Vector, placeOf(to) as Vector);
  }

  distanceTo(to: Located): number {
    const search = this.$search();
    return search.space.distance(search.place(), placeOf(to));
  }

  sees(to: Located): boolean {
    const offset = this.offsetTo(to);
    return this.$search().sees(offset);
  }

  routeTo(to: Located): readonly Place[] | undefined {
    const search = this.$search();
    return search.space.route(search.place(), placeOf(to));
  }

  placesNear(radius = 1): Place[] {
    const search = this.$search();
    return cellVerbs(search.space, 'placesNear').placesNear(search, radius);
  }

  randomPlaceNear(radius = 1): Place {
    const search = this.$search();
    const { space } = search;
    if (typeof radius !== 'number' || !(radius >= 0)) inRange(radius, 'A radius', 0);
    if (space.discrete) return cellVerbs(space, 'randomPlaceNear').randomPlaceNear(search, radius);
    return space.randomPointNear(search.origin(), radius, search.scope.random);
  }

  bestPlaceNear(radius: number, score: Score, options?: BestPlaceOptions): Place | undefined {
    const search = this.$search();
    return cellVerbs(search.space, 'bestPlaceNear').bestPlaceNear(search, radius, score, options);
  }

  randomEmptyPlaceNear(radius = 1): Place | undefined {
    const search = this.$search();
    return cellVerbs(search.space, 'randomEmptyPlaceNear').randomEmptyPlaceNear(search, radius);
  }
}

const point = new Float64Array(3);

/** A bare place to ask from. If it is an agent's, queries can also go by that agent's links. */
export class QueryOrigin extends PlacedAsker {
  position: Place | undefined;
  readonly #asker: Asker;
  readonly #agent: object | undefined;

  /** `asker` is the world or the snapshot that the place is in. */
  constructor(asker: Asker, at: Located) {
    super();
    const { space } = asker.$search();
    this.#asker = asker;
    this.#agent = isObject(at) && 'id' in at && 'kind' in at ? at : undefined;
    if (this.#agent && !('position' in this.#agent)) return;
    space.read(placeOf(at), point);
    this.position = space.placeAt(point[0], point[1], point[2]);
  }

  $search(): Search {
    return this.#asker.$search().fromPlace(this.position, this.#agent);
  }
}
