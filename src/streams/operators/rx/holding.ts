/** What the operators that hold back their latest value have in common. */
import type { Port } from '../../chain/transducer.js';

/** The layout that `release` needs: a timer, and the value that is held. */
export const HOLDING = { timer: 'idle', values: ['latest'] } as const;

/** Emits the value that is held, and forgets it. */
export function release(port: Port): void {
  const latest = port.value(0);
  port.setValue(0, undefined);
  port.emit(latest);
}
