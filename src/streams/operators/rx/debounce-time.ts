import * as rx from 'rxjs';
import type { MonoTypeOperatorFunction, SchedulerLike } from 'rxjs';
import { NOTHING, type Transducer } from '../../chain/transducer.js';
import { HOLDING, release } from './holding.js';
import { kept } from './kept.js';
import { timed } from './timed.js';

/** RxJS's `debounceTime`: passes a value on once `dueTime` milliseconds have gone by with no other. */
export function debounceTime<T>(
  dueTime: number,
  scheduler?: SchedulerLike,
): MonoTypeOperatorFunction<T> {
  const transducer: Transducer = {
    layout: { ...HOLDING, numbers: ['since'] },
    next(port, value) {
      port.setValue(0, kept(value));
      // Only a value that comes during a wait can lengthen it.
      if (port.waiting) port.setNumber(0, port.timeline.now);
      else port.wakeIn(dueTime);
      return NOTHING;
    },
    wake(port) {
      const left = port.number(0) + dueTime - port.timeline.now;
      if (left > 0) port.wakeIn(left);
      else release(port);
    },
    flush(port, { failed }) {
      if (port.waiting && !failed) release(port);
    },
  };
  const original = rx.debounceTime<T>(dueTime, scheduler);
  return timed('debounceTime', dueTime, scheduler, transducer, original);
}
