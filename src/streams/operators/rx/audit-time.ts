import * as rx from 'rxjs';
import type { MonoTypeOperatorFunction, SchedulerLike } from 'rxjs';
import { NOTHING, type Transducer } from '../../chain/transducer.js';
import { HOLDING, release } from './holding.js';
import { kept } from './kept.js';
import { timed } from './timed.js';

/** RxJS's `auditTime`: waits `duration` milliseconds from a value, and then passes on the latest. */
export function auditTime<T>(
  duration: number,
  scheduler?: SchedulerLike,
): MonoTypeOperatorFunction<T> {
  const transducer: Transducer = {
    layout: HOLDING,
    next(port, value) {
      port.setValue(0, kept(value));
      if (!port.waiting) port.wakeIn(duration);
      return NOTHING;
    },
    wake: release,
    busy: (port) => port.waiting,
  };
  return timed('auditTime', duration, scheduler, transducer, rx.auditTime<T>(duration, scheduler));
}
