import * as rx from 'rxjs';
import type { MonoTypeOperatorFunction, SchedulerLike } from 'rxjs';
import { fail } from '../../../base/errors.js';
import { NOTHING, type Transducer } from '../../chain/transducer.js';
import { MAX_WAITING, Queue } from '../queue.js';
import { kept } from './kept.js';
import { timed } from './timed.js';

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
