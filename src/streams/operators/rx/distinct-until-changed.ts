import * as rx from 'rxjs';
import type { OperatorFunction } from 'rxjs';
import { equal } from '../../../base/equal.js';
import { isObject, truth } from '../../../base/plain.js';
import { transducerOperator } from '../../chain/plan.js';
import { NOTHING, type Port } from '../../chain/transducer.js';
import { kept, wasLoaded } from './kept.js';

const UNSEEN = 0;
const SEEN = 1;
/** The stream has had two objects in a row that are equal and not identical. */
const SEEN_COPIES = 2;

/** RxJS's `distinctUntilChanged`: passes on each value that differs from the last one passed on. */
export const distinctUntilChanged = ((
  comparator?: (previous: unknown, current: unknown) => boolean,
  keySelector: (value: unknown) => unknown = rx.identity,
): OperatorFunction<unknown, unknown> =>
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
 * a loaded one is taken for any that equals it, unless the stream is known to make equal copies.
 */
function isLast(port: Port, key: unknown): boolean {
  const last = port.value(0);
  const copy = isObject(key) ? kept(key) : key;
  if (copy === last) return true;
  if (!isObject(key) || port.number(0) === SEEN_COPIES || !equal(copy, last)) return false;
  const same = wasLoaded(last) || wasLoaded(copy);
  if (same) port.setValue(0, copy);
  else port.setNumber(0, SEEN_COPIES);
  return same;
}
