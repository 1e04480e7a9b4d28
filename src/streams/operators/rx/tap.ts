import * as rx from 'rxjs';
import type { MonoTypeOperatorFunction, TapObserver } from 'rxjs';
import { isObject } from '../../../base/plain.js';
import { transducerOperator } from '../../chain/plan.js';

/** RxJS's `tap`: calls a function, or an observer, and passes each value on. */
export const tap = (<T>(
  next?: Partial<TapObserver<T>> | ((value: T) => void) | null,
  error?: (error: unknown) => void,
  complete?: () => void,
): MonoTypeOperatorFunction<T> => {
  const observer = isObject(next) ? next : { next: next ?? undefined, error, complete };
  const { subscribe, unsubscribe, finalize } = observer as Partial<TapObserver<T>>;
  const original = rx.tap(observer as Partial<TapObserver<T>>);
  // A fused chain has no subscription to tell of.
  if (subscribe ?? unsubscribe ?? finalize) return original;
  const told = observer as Partial<TapObserver<T>>;
  return transducerOperator(
    'tap',
    {
      catches: true,
      next: (_, value) => (told.next?.(value as T), value),
      flush: (_, ending) => (ending.failed ? told.error?.(ending.error) : told.complete?.()),
    },
    original,
  );
}) as typeof rx.tap;
