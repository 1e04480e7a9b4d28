import * as rx from 'rxjs';
import type { Observable, OperatorFunction, SchedulerLike } from 'rxjs';
import { inRange } from '../../../base/errors.js';
import { NOTHING, type Transducer } from '../../chain/transducer.js';
import { kept } from './kept.js';
import { timed } from './timed.js';

/**
 * Passes on the latest value in place of `undefined` or `null`, until it is `duration` milliseconds
 * old. As it forgets it passes on `undefined`, which stands for the next input if that is empty.
 *
 * @example pipe(sense({ foe: nearest(hero, 10) }), map(({ foe }) => foe?.position), remember(3000))
 */
export function remember<T>(
  duration: number,
  scheduler?: SchedulerLike,
): OperatorFunction<T, NonNullable<T> | undefined> {
  inRange(duration, 'The milliseconds of remember()', 0);
  const transducer: Transducer = {
    layout: { timer: 'idle', values: ['latest'], numbers: ['told'] },
    next(port, value) {
      const told = port.number(0) === 1;
      if (told) port.setNumber(0, 0);
      if (value === undefined || value === null) return told ? NOTHING : port.value(0);
      port.setValue(0, kept(value));
      port.wakeIn(duration);
      return value;
    },
    wake(port) {
      port.setValue(0, undefined);
      port.setNumber(0, 1);
      port.emit(undefined);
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
    let told = false;
    const isEmpty = (value: T): boolean => value === undefined || value === null;
    const forgetting = (values: Observable<T>): Observable<undefined> =>
      values.pipe(
        rx.filter((value) => !isEmpty(value)),
        rx.switchMap(() => expiry),
        rx.map(() => ((told = true), (latest = undefined))),
      );
    const filling = (values: Observable<T>): Observable<NonNullable<T> | undefined> =>
      values.pipe(
        rx.filter((value) => {
          const said = told && isEmpty(value);
          told = false;
          return !said;
        }),
        rx.map((value) => (latest = value ?? latest)),
      );
    return source.pipe(rx.connect((values) => rx.merge(forgetting(values), filling(values))));
  });
