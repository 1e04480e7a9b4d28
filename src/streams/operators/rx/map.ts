import * as rx from 'rxjs';
import type { OperatorFunction } from 'rxjs';
import { refusePromise } from '../../../base/plain.js';
import { transducerOperator } from '../../chain/plan.js';
import { COUNTING, countValue, usesIndex, type Indexed } from './counting.js';

/** RxJS's `map`: passes on what a function makes of each value. */
export const map = ((project: Indexed, thisArg?: unknown): OperatorFunction<unknown, unknown> => {
  const call = thisArg === undefined ? project : project.bind(thisArg);
  const indexed = usesIndex(project, 'map');
  return transducerOperator(
    'map',
    {
      layout: indexed ? COUNTING : undefined,
      catches: true,
      next: (port, value) => awaited(call(value, indexed ? countValue(port) : undefined!)),
    },
    rx.map(call),
  );
}) as typeof rx.map;

const awaited = <T>(result: T): T => (typeof result === 'object' && refusePromise(result), result);
