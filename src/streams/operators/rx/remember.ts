import * as rx from 'rxjs';
import type { Observable, OperatorFunction, SchedulerLike } from 'rxjs';
import { inRange } from '../../../base/errors.js';
import type { Transducer } from '../../chain/transducer.js';
import { kept } from './kept.js';
import { timed } from './timed.js';

/**
 * Passes on the latest value in place of `undefined` or `null`, until it is `duration` milliseconds
 * old. If no input at all has followed it by then, it passes on `undefined` as it forgets.
 *
 * @example pipe(sense({ foe: nearest(hero, 10) }), map(({ foe }) => foe?.position), remember(3000))
 */
export function remember<T>(
  duration: number,
  scheduler?: SchedulerLike,
): OperatorFunction<T, NonNullable<T> | undefined> {
  inRange(duration, 'The milliseconds of remember()', 0);
  const transducer: Transducer = {
    layout: { timer: 'idle', values: ['latest'], numbers: ['followed'] },
    next(port, value) {
      const missing = value === undefined || value === null;
      if (port.number(0) !== +missing) port.setNumber(0, +missing);
      if (missing) return port.value(0);
      port.setValue(0, kept(value));
      port.wakeIn(duration);
      return value;
    },
    wake(port) {
      port.setValue(0, undefined);
      if (port.number(0) === 0) port.emit(undefined);
    },
    busy: (port) => port.waiting,
  };
  return timed('remember', duration, scheduler, transducer, (source) =>
    rememberEach(source, rx.timer(duration, scheduler)),
  );
}

/** The same on any Observable. */
const rememberEach = <T>(
  source: Observable<T>,
  expiry: Observable<unknown>,
): Observable<NonNullable<T> | undefined> =>
  rx.defer(() => {
    let latest: NonNullable<T> | undefined;
    let followed = false;
    const forgetting = (values: Observable<T>): Observable<undefined> =>
      values.pipe(
        rx.filter((value) => !(followed = value === undefined || value === null)),
        rx.switchMap(() => expiry),
        rx.map(() => (latest = undefined)),
        rx.filter(() => !followed),
      );
    return source.pipe(
      rx.connect((values) =>
        rx.merge(forgetting(values), values.pipe(rx.map((value) => (latest = value ?? latest)))),
      ),
    );
  });
