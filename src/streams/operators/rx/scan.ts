import * as rx from 'rxjs';
import type { OperatorFunction } from 'rxjs';
import { typeOf } from '../../../base/outline.js';
import { immutable } from '../../../base/plain.js';
import { transducerOperator } from '../../chain/plan.js';
import { COUNTING, countValue } from './counting.js';
import { kept } from './kept.js';

/** RxJS's `scan`: passes on a running total. The total is plain data, and is frozen. */
export const scan = ((
  accumulator: (total: unknown, value: unknown, index: number) => unknown,
  ...seed: [unknown]
): OperatorFunction<unknown, unknown> =>
  transducerOperator(
    'scan',
    {
      layout: { ...COUNTING, values: ['total'] },
      setting: typeOf(seed[0]),
      catches: true,
      next(port, value) {
        const index = countValue(port);
        const before = index > 0 ? port.value(0) : immutable(seed[0]);
        const total = kept(index + seed.length > 0 ? accumulator(before, value, index) : value);
        port.setValue(0, total);
        return total;
      },
    },
    rx.scan(accumulator, ...seed),
  )) as typeof rx.scan;
