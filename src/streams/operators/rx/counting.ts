/** What the operators that count their values have in common. */
import { callable } from '../../../base/options.js';
import type { Port } from '../../chain/transducer.js';

/** A callback that may take the value's index. */
export type Indexed<T = unknown> = (value: unknown, index: number) => T;

/** The layout that `countValue` needs. */
export const COUNTING = { numbers: ['count'] };

/** Counts a value, and returns how many came before it. */
export function countValue(port: Port): number {
  const before = port.number(0);
  port.setNumber(0, before + 1);
  return before;
}

/** Checks a callback, and says whether it may read the index. If it cannot, no count is kept. */
export function usesIndex(callback: Indexed, operator: string): boolean {
  callable(callback, `The argument of ${operator}()`);
  return callback.length !== 1;
}
