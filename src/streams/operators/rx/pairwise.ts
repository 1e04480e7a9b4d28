import * as rx from 'rxjs';
import type { OperatorFunction } from 'rxjs';
import { transducerOperator } from '../../chain/plan.js';
import { NOTHING } from '../../chain/transducer.js';
import { kept } from './kept.js';

/** RxJS's `pairwise`: passes on each value with the one before it. */
export const pairwise = <T>(): OperatorFunction<T, [T, T]> =>
  transducerOperator(
    'pairwise',
    {
      layout: { numbers: ['seen'], values: ['last'] },
      next(port, value) {
        const last = port.value(0);
        port.setValue(0, kept(value));
        if (port.number(0) === 1) return [last, value];
        port.setNumber(0, 1);
        return NOTHING;
      },
    },
    rx.pairwise<T>(),
  );
