import * as rx from 'rxjs';
import type { OperatorFunction } from 'rxjs';
import { truth } from '../../../base/plain.js';
import { transducerOperator } from '../../chain/plan.js';
import { NOTHING } from '../../chain/transducer.js';
import { COUNTING, countValue, usesIndex, type Indexed } from './counting.js';

/** RxJS's `filter`: passes on the values that a test holds for. */
export const filter = ((
  predicate: Indexed<boolean>,
  thisArg?: unknown,
): OperatorFunction<unknown, unknown> => {
  const call = thisArg === undefined ? predicate : predicate.bind(thisArg);
  const indexed = usesIndex(predicate, 'filter');
  return transducerOperator(
    'filter',
    {
      test: predicate,
      layout: indexed ? COUNTING : undefined,
      catches: true,
      next: (port, value) =>
        truth(call(value, indexed ? countValue(port) : undefined!)) ? value : NOTHING,
    },
    rx.filter(call),
  );
}) as typeof rx.filter;
