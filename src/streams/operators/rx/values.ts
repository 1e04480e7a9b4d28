/** RxJS's operators that take no time, as steps of a plan. */
import * as rx from 'rxjs';
import type { MonoTypeOperatorFunction, OperatorFunction, TapObserver } from 'rxjs';
import { equal } from '../../../base/equal.js';
import { callable } from '../../../base/options.js';
import { typeOf } from '../../../base/outline.js';
import { immutable, isObject, refusePromise, truth } from '../../../base/plain.js';
import { transducerOperator } from '../../chain/plan.js';
import { COMPLETION, NOTHING, type Port } from '../../chain/transducer.js';
import { kept, wasLoaded } from './kept.js';

type Indexed<T = unknown> = (value: unknown, index: number) => T;
type Operator = OperatorFunction<unknown, unknown>;

const COUNTING = { numbers: ['count'] };

/** How many values came before this one. */
function count(port: Port): number {
  const before = port.number(0);
  port.setNumber(0, before + 1);
  return before;
}

/** A function of one parameter has no use for the index, which then need not be kept. */
function counts(callback: Indexed, operator: string): boolean {
  callable(callback, `The argument of ${operator}()`);
  return callback.length !== 1;
}

const awaited = <T>(result: T): T => (typeof result === 'object' && refusePromise(result), result);

/** RxJS's `map`: passes on what a function makes of each value. */
export const map = ((project: Indexed, thisArg?: unknown): Operator => {
  const call = thisArg === undefined ? project : project.bind(thisArg);
  const indexed = counts(project, 'map');
  return transducerOperator(
    'map',
    {
      layout: indexed ? COUNTING : undefined,
      catches: true,
      next: (port, value) => awaited(call(value, indexed ? count(port) : undefined!)),
    },
    rx.map(call),
  );
}) as typeof rx.map;

/** RxJS's `filter`: passes on the values that a test holds for. */
export const filter = ((predicate: Indexed<boolean>, thisArg?: unknown): Operator => {
  const call = thisArg === undefined ? predicate : predicate.bind(thisArg);
  const indexed = counts(predicate, 'filter');
  return transducerOperator(
    'filter',
    {
      test: predicate,
      layout: indexed ? COUNTING : undefined,
      catches: true,
      next: (port, value) =>
        truth(call(value, indexed ? count(port) : undefined!)) ? value : NOTHING,
    },
    rx.filter(call),
  );
}) as typeof rx.filter;

/** RxJS's `tap`: calls a function, or an observer, and passes each value on. */
export const tap = (<T>(
  next?: Partial<TapObserver<T>> | ((value: T) => void) | null,
  error?: (error: unknown) => void,
  complete?: () => void,
): MonoTypeOperatorFunction<T> => {
  const observer = isObject(next) ? next : { next: next ?? undefined, error, complete };
  const { subscribe, unsubscribe, finalize } = observer as Partial<TapObserver<T>>;
  const theirs = rx.tap(observer as Partial<TapObserver<T>>);
  // A fused chain has no subscription to tell of.
  if (subscribe ?? unsubscribe ?? finalize) return theirs;
  const told = observer as Partial<TapObserver<T>>;
  return transducerOperator(
    'tap',
    {
      catches: true,
      next: (_, value) => (told.next?.(value as T), value),
      flush: (_, ending) => (ending.failed ? told.error?.(ending.error) : told.complete?.()),
    },
    theirs,
  );
}) as typeof rx.tap;

/** RxJS's `scan`: passes on a running total. The total is plain data, and is frozen. */
export const scan = ((
  accumulator: (total: unknown, value: unknown, index: number) => unknown,
  ...seed: [unknown]
): Operator =>
  transducerOperator(
    'scan',
    {
      layout: { ...COUNTING, values: ['total'] },
      setting: typeOf(seed[0]),
      catches: true,
      next(port, value) {
        const index = count(port);
        const before = index > 0 ? port.value(0) : immutable(seed[0]);
        const total = kept(index + seed.length > 0 ? accumulator(before, value, index) : value);
        port.setValue(0, total);
        return total;
      },
    },
    rx.scan(accumulator, ...seed),
  )) as typeof rx.scan;

/** `SEEN_TWINS` says that a stream has had two objects in a row that are equal and not identical. */
const [UNSEEN, SEEN, SEEN_TWINS] = [0, 1, 2];

/** RxJS's `distinctUntilChanged`: passes on each value that differs from the last one passed on. */
export const distinctUntilChanged = ((
  comparator?: (previous: unknown, current: unknown) => boolean,
  keySelector: (value: unknown) => unknown = rx.identity,
): Operator =>
  transducerOperator(
    'distinctUntilChanged',
    {
      layout: { numbers: ['seen'], values: ['last'] },
      catches: true,
      next(port, value) {
        const key = keySelector(value);
        const first = port.number(0) === UNSEEN;
        if (first) port.setNumber(0, SEEN);
        else if (comparator ? truth(comparator(port.value(0), key)) : isLast(port, key))
          return NOTHING;
        port.setValue(0, kept(key));
        return value;
      },
    },
    rx.distinctUntilChanged(comparator as never, keySelector),
  )) as typeof rx.distinctUntilChanged;

/**
 * Whether `key` is identical to the last. A save keeps an object's contents and not its identity, so
 * a loaded one is taken for any that equals it, unless the stream is known to make twins.
 */
function isLast(port: Port, key: unknown): boolean {
  const last = port.value(0);
  const copy = isObject(key) ? kept(key) : key;
  if (copy === last) return true;
  if (!isObject(key) || port.number(0) === SEEN_TWINS || !equal(copy, last)) return false;
  const same = wasLoaded(last) || wasLoaded(copy);
  if (same) port.setValue(0, copy);
  else port.setNumber(0, SEEN_TWINS);
  return same;
}

/** RxJS's `pairwise`: passes on each value with the one before it. */
export const pairwise = <T>(): OperatorFunction<T, [T, T]> =>
  transducerOperator(
    'pairwise',
    {
      layout: { numbers: ['seen'], values: ['last'] },
      next(port, value) {
        const last = port.value(0);
        port.setValue(0, kept(value));
        if (port.number(0) === SEEN) return [last, value];
        port.setNumber(0, SEEN);
        return NOTHING;
      },
    },
    rx.pairwise<T>(),
  );

/** RxJS's `skip`: drops the first values. */
export const skip = <T>(first: number): MonoTypeOperatorFunction<T> =>
  transducerOperator(
    'skip',
    {
      layout: COUNTING,
      setting: first,
      next: (port, value) => (first <= port.number(0) ? value : (count(port), NOTHING)),
    },
    rx.skip<T>(first),
  );

/** RxJS's `take`: passes on the first values, and then completes, which stops all that comes before it. */
export const take = <T>(first: number): MonoTypeOperatorFunction<T> =>
  transducerOperator(
    'take',
    {
      layout: { ...COUNTING, timer: first <= 0 ? 'starting' : undefined },
      setting: first,
      next(port, value) {
        const taken = count(port) + 1;
        if (taken < first) return value;
        if (taken === first) {
          port.emit(value);
          port.end(COMPLETION);
        }
        return NOTHING;
      },
      wake: first <= 0 ? (port) => port.end(COMPLETION) : undefined,
      finished: (port) => port.number(0) >= first,
    },
    rx.take<T>(first),
  );
