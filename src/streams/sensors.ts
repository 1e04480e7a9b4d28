/** An agent's queries as sensors: `nearest(sheep, 10)` is `(self) => self.nearest(sheep, 10)`. */
import type { Kinds, Neighbour, Query, Summable, Total, Vantage } from '../world/agent.js';
import { described } from '../world/raw.js';

type Sensor<T> = (self: Pick<Vantage, 'near' | 'nearest' | 'count' | 'sum' | 'mean'>) => T;
type Ask<F> = number | Query<NoInfer<F>>;
type Addend<F> = Summable<F> | 'offset' | 'distance';

export const near = <F>(kinds: Kinds<F>, query?: Ask<F>): Sensor<Neighbour<F>[]> =>
  described((self) => self.near(kinds, query), 'near', kinds, query);

export const nearest = <F>(kinds: Kinds<F>, query?: Ask<F>): Sensor<Neighbour<F> | undefined> =>
  described((self) => self.nearest(kinds, query), 'nearest', kinds, query);

export const count =
  <F>(kinds: Kinds<F>, query?: Ask<F>): Sensor<number> =>
  (self) =>
    self.count(kinds, query);

export const sum =
  <F, K extends Addend<F>>(kinds: Kinds<F>, field: K, query?: Ask<F>): Sensor<Total<F, K>> =>
  (self) =>
    self.sum(kinds, field, query);

export const mean =
  <F, K extends Addend<F>>(kinds: Kinds<F>, field: K, query?: Ask<F>): Sensor<Total<F, K>> =>
  (self) =>
    self.mean(kinds, field, query);
