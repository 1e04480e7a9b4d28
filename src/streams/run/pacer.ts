import {
  animationFrameScheduler,
  asyncScheduler,
  interval,
  type SchedulerLike,
  type Subscription,
} from 'rxjs';
import { checkKeys, fail, inRange } from '../../base/errors.js';

/** The options of `run.play`. */
export interface PlayOptions {
  /** Simulated seconds to a real one. The default is 1; `Infinity` is as fast as it goes. */
  speed?: number;
  /** What keeps real time, such as `animationFrameScheduler` or a `TestScheduler`. The default is `asyncScheduler`. */
  scheduler?: SchedulerLike;
}

/** After a stall, this much real time is caught up, or `CATCH_UP_TICKS` if that is more. */
const CATCH_UP_SECONDS = 0.25;
const CATCH_UP_TICKS = 10;
/** How often a playing run looks at the time. */
const POLL_MS = 4;
/** How long it may go on making ticks before it lets other work in. */
const BUSY_MS = 40;

/** Turns real time into whole ticks, with a fixed-timestep accumulator. */
export class Pacer {
  /** The part of a tick that has passed but has not been stepped. */
  fraction = 0;
  /** Whether a game's loop makes the ticks. */
  hosted = false;
  #speed = 1;
  #timer: Subscription | undefined;

  constructor(
    private readonly step: number,
    /** Makes one tick, and says whether there can be another. */
    private readonly tick: () => boolean,
  ) {}

  get playing(): boolean {
    return this.#timer !== undefined;
  }

  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    this.#speed = inRange(speed, 'The speed', 0);
  }

  advance(seconds: number, goOn: () => boolean = () => true): void {
    inRange(seconds, 'The elapsed time, in seconds,', 0);
    const rate = this.#speed / this.step;
    if (rate === Infinity && !this.playing)
      fail('advance() needs a finite speed. To run flat out, use finish().');
    const owed = rate === Infinity ? rate : this.fraction + seconds * rate;
    const due = Math.floor(owed + 1e-9);
    this.fraction = due === Infinity ? 0 : Math.max(0, owed - due);
    const ticks = Math.min(due, Math.max(CATCH_UP_TICKS, Math.ceil(CATCH_UP_SECONDS * rate)));
    for (let i = 0; i < ticks && this.tick() && goOn(); i++);
  }

  play(options: PlayOptions): void {
    if (this.hosted)
      fail("A hosted run takes its time from the game's calls of advance(), so it cannot play.");
    checkKeys(options, ['speed', 'scheduler'], 'play()');
    const { speed = this.#speed, scheduler = asyncScheduler } = options;
    this.speed = speed;
    this.pause();
    let last = scheduler.now();
    const timer = interval(
      scheduler === animationFrameScheduler ? 0 : POLL_MS,
      scheduler,
    ).subscribe(() => {
      const elapsed = Math.max(0, scheduler.now() - last);
      const deadline = performance.now() + BUSY_MS;
      last += elapsed;
      // A model too slow for its speed falls behind, and leaves the program free to answer.
      this.advance(elapsed / 1000, () => this.#timer === timer && performance.now() < deadline);
    });
    this.#timer = timer;
  }

  pause(): void {
    this.#timer?.unsubscribe();
    this.#timer = undefined;
  }
}
