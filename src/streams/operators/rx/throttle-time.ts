import * as rx from 'rxjs';
import type { MonoTypeOperatorFunction, SchedulerLike, ThrottleConfig } from 'rxjs';
import { NOTHING, type Port, type Transducer } from '../../chain/transducer.js';
import { HOLDING, release } from './holding.js';
import { kept } from './kept.js';
import { timed } from './timed.js';

/** RxJS's `throttleTime`: passes a value on, and then ignores the rest for `duration` milliseconds. */
export function throttleTime<T>(
  duration: number,
  scheduler?: SchedulerLike,
  config?: ThrottleConfig,
): MonoTypeOperatorFunction<T> {
  const { leading = true, trailing = false } = config ?? {};
  const holds = (port: Port): boolean => port.number(0) === 1;
  const transducer: Transducer = {
    layout: trailing ? { ...HOLDING, numbers: ['holds'] } : { timer: 'idle' },
    next(port, value) {
      const { waiting } = port;
      if (leading && !waiting) port.emit(value);
      else if (trailing) {
        port.setValue(0, kept(value));
        port.setNumber(0, 1);
      }
      if (!waiting) port.wakeIn(duration);
      return NOTHING;
    },
    wake(port) {
      if (!trailing || !holds(port)) return;
      port.setNumber(0, 0);
      release(port);
      port.wakeIn(duration);
    },
    busy: trailing ? holds : undefined,
  };
  const original = rx.throttleTime<T>(duration, scheduler, config);
  return timed('throttleTime', duration, scheduler, transducer, original);
}
