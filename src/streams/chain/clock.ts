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
  scheduler === undefined || scheduler === clock || BORROWERS.includes(scheduler as never);

/** During a tick, a subscriber's error must end the run. */
const AT_ONCE = catchingRethrows((error) => context.driver?.report(error));
let ownTimeouts: typeof timeoutProvider.delegate;
let ownTimestamps: typeof dateTimestampProvider.delegate;

const BORROWERS: SchedulerLike[] = [asyncScheduler, asapScheduler, animationFrameScheduler];
const own: SchedulerLike[] = BORROWERS.map(({ now, schedule }) => ({ now, schedule }));

// eslint-disable-next-line no-restricted-globals -- It is for streams that are not the run's.
const now = (): number => (context.outside ? (ownTimestamps ?? Date).now() : clock.now());
const TIMESTAMPS = { now };

/** Each scheduler's methods while it is borrowed. */
const borrowed = BORROWERS.map((scheduler, i): SchedulerLike => ({
  now,
  schedule: (...given: unknown[]) =>
    (context.outside ? own[i] : clock).schedule.apply(scheduler, given as never),
}));

/** Makes RxJS's own schedulers and timestamps follow the clock, or gives them their own methods back. */
export function lendClock(lend: boolean): void {
  if (lend) ownTimeouts = timeoutProvider.delegate;
  if (lend) ownTimestamps = dateTimestampProvider.delegate;
  dateTimestampProvider.delegate = lend ? TIMESTAMPS : ownTimestamps;
  timeoutProvider.delegate = lend ? AT_ONCE : ownTimeouts;
  for (let i = 0; i < BORROWERS.length; i++) {
    if (lend) copyMethods(BORROWERS[i], own[i]);
    copyMethods(lend ? borrowed[i] : own[i], BORROWERS[i]);
  }
  trackOwners(lend);
}

function copyMethods(from: SchedulerLike, to: SchedulerLike): void {
  to.now = from.now;
  to.schedule = from.schedule;
}
