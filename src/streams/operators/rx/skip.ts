import * as rx from 'rxjs';
import type { MonoTypeOperatorFunction } from 'rxjs';
import { transducerOperator } from '../../chain/plan.js';
import { NOTHING } from '../../chain/transducer.js';
import { COUNTING, countValue } from './counting.js';

/** RxJS's `skip`: drops the first values. */
export const skip = <T>(first: number): MonoTypeOperatorFunction<T> =>
  transducerOperator(
    'skip',
    {
      layout: COUNTING,
      setting: first,
      next: (port, value) => (first <= port.number(0) ? value : (countValue(port), NOTHING)),
    },
    rx.skip<T>(first),
  );
