import * as rx from 'rxjs';
import type { MonoTypeOperatorFunction } from 'rxjs';
import { transducerOperator } from '../../chain/plan.js';
import { COMPLETION, NOTHING } from '../../chain/transducer.js';
import { COUNTING, countValue } from './counting.js';

/** RxJS's `take`: passes on the first values, and then completes, which stops all that comes before it. */
export const take = <T>(first: number): MonoTypeOperatorFunction<T> =>
  transducerOperator(
    'take',
    {
      layout: { ...COUNTING, timer: first <= 0 ? 'starting' : undefined },
      setting: first,
      next(port, value) {
        const taken = countValue(port) + 1;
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
