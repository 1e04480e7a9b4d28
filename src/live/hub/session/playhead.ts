import { messageOf } from '../../../base/errors.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { Status } from '../../protocol/protocol.js';
import { ForkedRun, type ForkPlan } from './fork.js';
import { workOn, type YieldingJob } from '../scheduling/job.js';
import type { LiveRun } from '../run/live-run.js';

/** While a new run catches up with a bookmark, its viewer keeps the old picture for this long. */
const HOLD_MS = 700;
/** After a slow stretch, at most this much real time is made up. */
const CATCH_UP_SECONDS = 0.25;
/** The most ticks that one of two compared runs gets ahead of the other. */
const LEAD = 16;

/**
 * The tick that one viewer looks at. In the present it follows the run. In the past, and in a
 * comparison, it keeps time itself, and asks the runs for each tick.
 */
export class Playhead {
  fork: ForkedRun | undefined;
  /** The fork's snapshot that goes with `shown`. Before the fork's tick, that is the same one. */
  forkShown: Snapshot | undefined;
  /** The tick that it is at, or on its way to. It is absent while it follows the present. */
  #goal: number | undefined;
  #reached: Snapshot | undefined;
  #job: YieldingJob | undefined;
  #plan: ForkPlan | undefined;
  /** While it plays: the tick that is due, and when that was worked out. */
  #clock: { due: number; at: number } | undefined;
  /** The tick that it was going to when the run failed. A mended model goes on to it. */
  #missed: number | undefined;
  readonly #madeAt = performance.now();

  constructor(
    private readonly current: LiveRun,
    private readonly notify: (notice: string) => void,
  ) {}

  get inPresent(): boolean {
    return this.#goal === undefined;
  }

  get tick(): number {
    return this.#goal ?? this.#latest.tick;
  }

  /** What a bookmark says of it. */
  get place(): { tick: number; fork: ForkPlan | undefined } {
    return { tick: this.#missed ?? this.tick, fork: this.#plan ?? this.fork?.plan };
  }

  get shown(): Snapshot | undefined {
    if (this.inPresent) return this.#latest;
    return this.#reached ?? (performance.now() > this.#madeAt + HOLD_MS ? this.#latest : undefined);
  }

  get status(): Status {
    const own = this.current.status;
    const isLate = this.#job && (!this.#clock || !this.#reached);
    const status = {
      ...own,
      ...(this.#clock && { playing: true }),
      ...(isLate && { seeking: this.#goal }),
    };
    if (!this.fork) return status;
    const tick = Math.max(this.shown?.tick ?? 0, this.forkShown?.tick ?? 0);
    return { ...status, done: this.#bothDone, ticks: [own.ticks[0], this.#end], tick };
  }

  /** Goes to a tick that has been made, or to the last one. */
  seek(tick: number): void {
    this.goTo(Math.min(tick, Math.max(this.#end, this.tick)));
  }

  /** Goes to any tick, and moves the run on if it has not got there yet. */
  goTo(tick: number): void {
    this.#clock = undefined;
    this.#startTowards(tick);
    if (tick === this.#latest.tick && !this.#isComparing) this.#goal = this.#job = undefined;
  }

  step(ticks: number): void {
    const { history } = this.current;
    if (this.#isComparing) this.goTo(this.tick + ticks);
    else if (history.replayable) this.seek(this.tick + ticks);
    else this.seek(history.from(history.at(this.tick).tick + ticks).tick);
  }

  play(): void {
    this.#clock = { due: this.tick, at: performance.now() };
    if (!this.#job) this.#startTowards(this.tick);
  }

  pause(): void {
    this.#clock = undefined;
    if (this.tick > this.#end) this.#startTowards(this.#end);
  }

  /** Starts a comparison in place of any other. With no plan, it only ends that. */
  compare(plan: ForkPlan | undefined): void {
    this.#plan = plan;
    if (plan) return this.goTo(this.tick);
    this.#replaceFork(undefined);
    this.goTo(Math.min(this.tick, this.#end));
  }

  /** Works on reaching its tick. Returns whether more is left to do. */
  work(deadline: number): boolean {
    if (this.current.run?.playing) this.#followRun();
    else this.#keepTime();
    while (this.#job && workOn(this.#job, deadline)) {
      this.#job = undefined;
      if (performance.now() < deadline) this.#keepTime();
    }
    return this.#job !== undefined || this.#clock !== undefined;
  }

  close(): void {
    this.#job?.return();
    this.#replaceFork(undefined);
  }

  get #latest(): Snapshot {
    return this.current.history.latest as Snapshot;
  }

  get #end(): number {
    return Math.max(this.#latest.tick, this.fork?.live.history.latest?.tick ?? 0);
  }

  get #isComparing(): boolean {
    return (this.#plan ?? this.fork) !== undefined;
  }

  get #bothDone(): boolean {
    return this.current.run?.done === true && this.fork?.live.run?.done === true;
  }

  #startTowards(tick: number): void {
    this.#job?.return();
    [this.#goal, this.#missed] = [tick, undefined];
    this.#job = this.#reach(tick);
  }

  *#reach(tick: number): YieldingJob {
    const { current } = this;
    try {
      if (tick > this.#latest.tick && !this.fork) this.#reached = undefined;
      if (this.#plan) yield* this.#makeFork(this.#plan);
      const { fork } = this;
      const own = yield* current.reach(tick);
      this.forkShown = fork && (tick < fork.plan.tick ? own : yield* fork.reach(tick));
      this.#reached = own;
      if (current.unrepeatable && own.tick < Math.min(tick, this.#latest.tick))
        this.notify(UNREPEATABLE);
    } catch (error) {
      this.#clock = undefined;
      this.notify(messageOf(error));
    }
    if (tick >= this.#end) this.#arriveAtEnd(tick);
  }

  /** Makes the fork. One that is refused leaves the earlier one as it was. */
  *#makeFork(plan: ForkPlan): YieldingJob {
    try {
      this.#replaceFork(yield* ForkedRun.of(this.current, plan));
    } catch (error) {
      this.notify(messageOf(error));
    }
    this.#plan = undefined;
  }

  #arriveAtEnd(wanted: number): void {
    const { run } = this.current;
    if (run?.error) this.#missed = wanted;
    if (this.fork) {
      this.#goal = this.#end;
      if (this.#bothDone) this.#clock = undefined;
      return;
    }
    if (this.#clock && !run?.pacer.hosted) run?.play();
    this.#goal = this.#clock = undefined;
  }

  /** The run plays by its own clock, which any viewer may have started. */
  #followRun(): void {
    this.#clock = undefined;
    if (this.#isComparing) return this.#job ? undefined : this.#startTowards(this.#latest.tick);
    this.#job?.return();
    this.#goal = this.#job = undefined;
  }

  #keepTime(): void {
    const [clock, { run }, now] = [this.#clock, this.current, performance.now()];
    if (!clock || this.#job) return;
    const rate = run ? run.speed / run.definition.step : Infinity;
    const most = this.tick + Math.max(1, CATCH_UP_SECONDS * rate);
    clock.due =
      rate < Infinity ? Math.min(most, clock.due + ((now - clock.at) / 1000) * rate) : rate;
    clock.at = now;
    const next = Math.min(Math.floor(clock.due), this.fork ? this.tick + LEAD : this.#end);
    if (next > this.tick) this.#startTowards(next);
  }

  #replaceFork(fork: ForkedRun | undefined): void {
    this.fork?.live.close();
    [this.fork, this.forkShown] = [fork, undefined];
  }
}

const UNREPEATABLE =
  'This run comes out otherwise when it is made again, so only the ticks that were kept can be ' +
  "shown. The model depends on something besides its seed, such as Math.random() or a module's variable.";
