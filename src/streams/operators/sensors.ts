/**
 * An agent's queries as sensors: `nearest(sheep, 10)` is `(self) => self.nearest(sheep, 10)`.
 * `count` is the shortest to start a new one from. Only `near` and `nearest` are marked with `asking`,
 * which lets `sense` and steering read their rows without making an agent for each.
 */
import { isObject, isRecord } from '../../base/plain.js';
import { recordMaker } from '../../base/record-maker.js';
import type {
  Agent,
  AnyKind,
  Ask,
  Neighbour,
  Rankable,
  Summable,
  Total,
  Vantage,
} from '../../world/agent.js';
import { asking } from '../../world/internal.js';
import type { PlacedAsker } from '../../world/query/asker.js';
import { count as countOf } from '../../world/query/count.js';
import { Criteria, type Sought } from '../../world/query/criteria.js';
import * as neighbours from '../../world/query/neighbours.js';
import type { Search } from '../../world/query/search.js';
import type { Fold } from '../../world/query/searchable-table.js';
import { extreme, total } from '../../world/query/totals.js';

/** A few verbs are enough to tell the compiler that `self` is an agent. A new sensor need not add its own. */
type Sensor<T> = (self: Pick<Vantage, 'near' | 'nearest' | 'count' | 'sum' | 'mean'>) => T;
type Of<K> = K | readonly K[];
type Found<K extends AnyKind> = Neighbour<K['values']>;

/** A query is read once, when its sensor is made. */
const read = (kinds: Of<AnyKind>, query: unknown): [Sought, Criteria] => [
  kinds as Sought,
  new Criteria().read(query as object, kinds as Sought),
];

const from = (self: object): Search => (self as PlacedAsker).$search();

/** A sensor of the agents that match. */
export function near<K extends AnyKind>(kinds: Of<K>, query?: Ask<K>): Sensor<Found<K>[]> {
  const [sought, criteria] = read(kinds, query);
  const sensor: Sensor<never> = (self) => neighbours.near(from(self), sought, criteria) as never;
  return asking(sensor, { verb: 'near', kinds: sought, criteria });
}

/** A sensor of the nearest agent that matches. */
export function nearest<K extends AnyKind>(
  kinds: Of<K>,
  query?: Ask<K>,
): Sensor<Found<K> | undefined> {
  const [sought, criteria] = read(kinds, query);
  const sensor: Sensor<never> = (self) => neighbours.nearest(from(self), sought, criteria) as never;
  return asking(sensor, { verb: 'nearest', kinds: sought, criteria });
}

/**
 * A sensor that folds the agents that match into one value, and copies none of them. The value
 * starts as a copy of `initial`. `next` returns the new total, or changes the one that it is given.
 *
 * @example foldNear(bird, 5, 0, (push, mate) => push + 1 / mate.distance)
 */
export function foldNear<K extends AnyKind, T, Self extends object = Agent>(
  kinds: Of<K>,
  query: Ask<K> | undefined,
  initial: T,
  next: (total: T, other: Found<K>, self: Self) => T | void,
): (self: Self) => T {
  const [sought, criteria] = read(kinds, query);
  const start = copierOf(initial);
  return (self) =>
    neighbours.foldNear(from(self), sought, criteria, start(), next as Fold, self) as T;
}

/** A function that makes deep copies of a value, which can be changed. */
function copierOf(value: unknown): () => unknown {
  if (Array.isArray(value)) {
    const items = value.map(copierOf);
    return () => items.map((copy) => copy());
  }
  if (!isRecord(value)) return isObject(value) ? () => structuredClone(value) : () => value;
  const entries = Object.entries(value).map(([key, part]) => [key, copierOf(part)] as const);
  return recordMaker<void>(Object.fromEntries(entries));
}

/** A sensor of how many agents match. */
export function count<K extends AnyKind>(kinds: Of<K>, query?: Ask<K>): Sensor<number> {
  const [sought, criteria] = read(kinds, query);
  return (self) => countOf(from(self), sought, criteria);
}

/** A sensor of the sum of a field over the agents that match. */
export function sum<K extends AnyKind, Field extends Summable<K['values'], 'neighbour'>>(
  kinds: Of<K>,
  field: Field,
  query?: Ask<K>,
): Sensor<Total<K['values'], Field>> {
  const [sought, criteria] = read(kinds, query);
  return (self) => total(from(self), sought, field, criteria, 'sum') as never;
}

/** A sensor of the mean of a field over the agents that match. */
export function mean<K extends AnyKind, Field extends Summable<K['values'], 'neighbour'>>(
  kinds: Of<K>,
  field: Field,
  query?: Ask<K>,
): Sensor<Total<K['values'], Field>> {
  const [sought, criteria] = read(kinds, query);
  return (self) => total(from(self), sought, field, criteria, 'mean') as never;
}

/** A sensor of the agent with the least value of a field. */
export function leastBy<K extends AnyKind>(
  kinds: Of<K>,
  field: Rankable<K['values'], 'neighbour'>,
  query?: Ask<K>,
): Sensor<Found<K> | undefined> {
  const [sought, criteria] = read(kinds, query);
  return (self) => extreme(from(self), sought, field, criteria, 'least') as never;
}

/** A sensor of the agent with the greatest value of a field. */
export function greatestBy<K extends AnyKind>(
  kinds: Of<K>,
  field: Rankable<K['values'], 'neighbour'>,
  query?: Ask<K>,
): Sensor<Found<K> | undefined> {
  const [sought, criteria] = read(kinds, query);
  return (self) => extreme(from(self), sought, field, criteria, 'greatest') as never;
}

/** A sensor of a random one of the agents that match. */
export function randomOne<K extends AnyKind>(
  kinds: Of<K>,
  query?: Ask<K>,
): Sensor<Found<K> | undefined> {
  const [sought, criteria] = read(kinds, query);
  return (self) => neighbours.randomOne(from(self), sought, criteria) as never;
}

/** A sensor of up to `size` different agents that match, in random order. */
export function randomSample<K extends AnyKind>(
  kinds: Of<K>,
  size: number,
  query?: Ask<K>,
): Sensor<Found<K>[]> {
  const [sought, criteria] = read(kinds, query);
  return (self) => neighbours.randomSample(from(self), sought, size, criteria) as never;
}
