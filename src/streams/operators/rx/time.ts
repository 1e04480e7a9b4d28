/** RxJS's operators that hold a value back for a time, as steps of a plan. */
import * as rx from 'rxjs';
import type { MonoTypeOperatorFunction, SchedulerLike, ThrottleConfig } from 'rxjs';
import { fail } from '../../../base/errors.js';
import { NOTHING, type Port, type Transducer } from '../../chain/transducer.js';
import { MAX_WAITING, Queue } from '../queue.js';
import { kept } from './kept.js';
import { timed } from './timed.js';

const HOLDING = { timer: 'idle', values: ['latest'] } as const;

function release(port: Port): void {
  const latest = port.value(0);
  port.setValue(0, undefined);
  port.emit(latest);
}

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
  const theirs = rx.throttleTime<T>(duration, scheduler, config);
  return timed('throttleTime', duration, scheduler, transducer, theirs);
}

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
  const theirs = rx.debounceTime<T>(dueTime, scheduler);
  return timed('debounceTime', dueTime, scheduler, transducer, theirs);
}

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

/** RxJS's `delay`: passes each value on `due` milliseconds later. */
export function delay<T>(
  due: number | Date,
  scheduler?: SchedulerLike,
): MonoTypeOperatorFunction<T> {
  // Each value is queued with its due time and its order before it.
  const transducer: Transducer = {
    layout: { timer: 'idle', values: ['queue'] },
    next(port, value) {
      const { timeline } = port;
      const queue = Queue.of(port.value(0));
      const time = timeline.after(due as number);
      const order = timeline.stamp();
      if (queue.length === 3 * MAX_WAITING)
        fail(`At most ${MAX_WAITING} values can wait in one delay(). Shorten it, or thin them.`);
      if (queue.length === 0) port.wakeAt(time, order);
      port.setValue(0, queue.push(time, order, kept(value)));
      return NOTHING;
    },
    wake(port) {
      const queue = Queue.of<number>(port.value(0));
      if (queue.length > 3) port.wakeAt(queue.at(3), queue.at(4));
      port.setValue(0, queue.drop(3).cell);
      port.emit(queue.at(2));
    },
    busy: (port) => port.waiting,
  };
  return timed('delay', due, scheduler, transducer, rx.delay<T>(due, scheduler));
}
