import {
  animationFrameScheduler,
  asapScheduler,
  asyncScheduler,
  type SchedulerAction,
  type SchedulerLike,
} from 'rxjs';
import { dateTimestampProvider } from 'rxjs/internal/scheduler/dateTimestampProvider';
import { timeoutProvider } from 'rxjs/internal/scheduler/timeoutProvider';
import { fail } from '../../base/errors.js';
import { context, type Driver } from './context.js';
import { trackOwners } from './ownership.js';
import { catchingRethrows } from './rethrows.js';
import { Timer, type Timers } from './timers.js';

/**
 * Simulated time, as an RxJS scheduler. It counts milliseconds, as RxJS does, and a timer fires in the
 * first tick at or after its due time. Inside a model, RxJS's time operators use it even when they are
 * given no scheduler. On a run's own streams, such as `world$`, they use it if they are given it.
 *
 * @example throttleTime(100, clock)
 */
export const clock: SchedulerLike = {
  now: (): number => presentTimers().timeline.now,

  schedule<T>(work: (this: SchedulerAction<T>, state: T) => void, delay = 0, state?: T) {
    const timers = presentTimers();
    if (timers !== context.watching) (context.driver as Driver).hiddenState = true;
    return new Timer<T>(timers, work).schedule(state, delay);
  },
};

const presentTimers = (): Timers =>
  context.watching ??
  (context.subscription ?? context.driver)?.timers ??
  fail(
    "The clock works only inside a running model, and in a pipe that starts from a run's stream.",
  );

/** Whether a time operator that is given this scheduler follows the clock in an agent's chain. */
export const isSimulated = (scheduler: unknown): boolean =>
  scheduler === undefined || scheduler === clock || SCHEDULERS.includes(scheduler as never);

/** During a tick a subscriber's error must end the run, so it is not left to a real timer. */
const AT_ONCE = catchingRethrows((error) => context.driver?.report(error));
let originalTimeouts: typeof timeoutProvider.delegate;
let originalTimestamps: typeof dateTimestampProvider.delegate;

const SCHEDULERS: SchedulerLike[] = [asyncScheduler, asapScheduler, animationFrameScheduler];
const originals: SchedulerLike[] = SCHEDULERS.map(({ now, schedule }) => ({ now, schedule }));

// eslint-disable-next-line no-restricted-globals -- It is for streams that are not the run's.
const now = (): number => (context.outside ? (originalTimestamps ?? Date).now() : clock.now());
const TIMESTAMPS = { now };

/** Each scheduler's methods while it is redirected. */
const redirected = SCHEDULERS.map((scheduler, i): SchedulerLike => ({
  now,
  schedule: (...given: unknown[]) =>
    (context.outside ? originals[i] : clock).schedule.apply(scheduler, given as never),
}));

/** Makes RxJS's own schedulers and timestamps follow the clock, or gives them their own methods back. */
export function redirectSchedulers(toClock: boolean): void {
  if (toClock) originalTimeouts = timeoutProvider.delegate;
  if (toClock) originalTimestamps = dateTimestampProvider.delegate;
  dateTimestampProvider.delegate = toClock ? TIMESTAMPS : originalTimestamps;
  timeoutProvider.delegate = toClock ? AT_ONCE : originalTimeouts;
  for (let i = 0; i < SCHEDULERS.length; i++) {
    if (toClock) copyMethods(SCHEDULERS[i], originals[i]);
    copyMethods(toClock ? redirected[i] : originals[i], SCHEDULERS[i]);
  }
  trackOwners(toClock);
}

function copyMethods(from: SchedulerLike, to: SchedulerLike): void {
  to.now = from.now;
  to.schedule = from.schedule;
}
