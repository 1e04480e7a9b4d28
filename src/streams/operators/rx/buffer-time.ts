import * as rx from 'rxjs';
import type { OperatorFunction, SchedulerLike } from 'rxjs';
import { isObject } from '../../../base/plain.js';
import { NOTHING, type Port, type Transducer } from '../../chain/transducer.js';
import { Queue } from '../queue.js';
import { kept } from './kept.js';
import { timed } from './timed.js';

/** The indexes of the layout's values. The queue of items starts with the oldest buffer's first. */
const [ITEMS, BUFFERS] = [0, 1];
/** Each open buffer is three numbers in its queue: when it closes, its timer's order, and the index of its first item. */
const [DUE, ORDER, START, BUFFER] = [0, 1, 2, 3];
/** The indexes of the layout's numbers: how many items have left the queue, and the timer of the next opening. */
const [DROPPED, NEXT_DUE, NEXT_ORDER] = [0, 1, 2];
const LAYOUT = {
  timer: 'starting',
  values: ['items', 'buffers'],
  numbers: ['dropped', 'nextDue', 'nextOrder'],
} as const;

/** RxJS's `bufferTime`: gathers the values of each span of milliseconds in a list. */
export const bufferTime = (<T>(span: number, ...more: unknown[]): OperatorFunction<T, T[]> => {
  const scheduler = more.find(isObject) as SchedulerLike | undefined;
  const [interval, size] = more.filter((it) => !isObject(it)) as (number | null | undefined)[];
  const transducer = buffering(span, interval ?? -1, size || Infinity);
  const original = rx.bufferTime<T>(span, ...(more as []));
  return timed('bufferTime', span, scheduler, transducer, original);
}) as typeof rx.bufferTime;

/** With an `interval` below 0, each buffer opens as the one before it closes. */
function buffering(span: number, interval: number, size: number): Transducer {
  const buffersOf = (port: Port): Queue<number> => Queue.of(port.value(BUFFERS));

  function open(port: Port): void {
    const { timeline } = port;
    const start = port.number(DROPPED) + Queue.of(port.value(ITEMS)).length;
    port.setValue(BUFFERS, buffersOf(port).push(timeline.after(span), timeline.stamp(), start));
  }

  function closeOldest(port: Port): void {
    const items = Queue.of(port.value(ITEMS));
    const buffers = buffersOf(port).drop(BUFFER);
    const dropped = port.number(DROPPED);
    const spent = buffers.length > 0 ? buffers.at(START) - dropped : items.length;
    port.setValue(ITEMS, items.drop(spent));
    port.setValue(BUFFERS, buffers);
    port.setNumber(DROPPED, dropped + spent);
    port.emit(items.toArray());
  }

  function planOpening(port: Port): void {
    port.setNumber(NEXT_DUE, interval < 0 ? Infinity : port.timeline.after(interval));
    port.setNumber(NEXT_ORDER, port.timeline.stamp());
  }

  /** Whether a buffer closes before the next one opens. */
  function closesFirst(port: Port): boolean {
    const buffers = buffersOf(port);
    if (buffers.length === 0) return false;
    const due = port.number(NEXT_DUE);
    return buffers.at(DUE) === due
      ? buffers.at(ORDER) < port.number(NEXT_ORDER)
      : buffers.at(DUE) < due;
  }

  function setTimer(port: Port): void {
    if (closesFirst(port)) port.wakeAt(buffersOf(port).at(DUE), buffersOf(port).at(ORDER));
    else port.wakeAt(port.number(NEXT_DUE), port.number(NEXT_ORDER));
  }

  function close(port: Port): void {
    closeOldest(port);
    if (interval < 0) open(port);
  }

  const started = (port: Port): boolean => port.number(NEXT_ORDER) > 0;

  function wake(port: Port): void {
    if (!started(port)) {
      planOpening(port);
      open(port);
    } else if (closesFirst(port)) close(port);
    else {
      open(port);
      planOpening(port);
    }
    setTimer(port);
  }

  return {
    layout: LAYOUT,
    wake,
    next(port, value) {
      if (!started(port)) wake(port);
      if (buffersOf(port).length === 0) return NOTHING;
      const items = Queue.of(port.value(ITEMS)).push(kept(value));
      port.setValue(ITEMS, items);
      if (items.length < size) return NOTHING;
      do close(port);
      while (Queue.of(port.value(ITEMS)).length >= size);
      setTimer(port);
      return NOTHING;
    },
    flush(port, { failed }) {
      if (!started(port)) wake(port);
      while (!failed && buffersOf(port).length > 0) closeOldest(port);
    },
  };
}
