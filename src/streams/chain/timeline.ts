/** A delay in whole ticks. A delay above zero lasts at least one. */
export function ticksIn(seconds: number, step: number): number {
  return seconds > 0 ? Math.max(1, Math.ceil(seconds / step - 1e-4)) : 0;
}

const TIMERS_IN_A_TICK = 0x4000000;

/**
 * Simulated time, in milliseconds as RxJS counts it. A timer fires in the first tick at or after its
 * due time, and time stands at that exact due time meanwhile, so that rounding never adds up.
 */
export class Timeline {
  // The fields start as fractions, so that V8 stores them as doubles from the start.
  now = 0.5;
  /** Timers that are due up to this time fire in the present tick. */
  limit = 0.5;
  private tickTime = 0.5;
  /** The limit of the tick before. */
  private lastLimit = 0.5;
  private stamps = 0.5;
  /** Ticks lie on a binary grid, on which RxJS can add a delay to a time without rounding. */
  private readonly grid: number;

  constructor(private readonly step: number) {
    let grid = 1024;
    while (grid * step * 1000 < 1024) grid *= 2;
    this.grid = grid;
    this.begin(0);
  }

  /** Starts a tick, and with it the numbering of its timers. */
  begin(tick: number): void {
    this.standAtTick(tick);
    this.stamps = tick * TIMERS_IN_A_TICK;
  }

  /** Stands at the end of a tick. Timers that miss it only by rounding count as due. */
  standAtTick(tick: number): void {
    const slack = 2 / this.grid;
    this.now = this.tickTime = this.timeOf(tick);
    this.limit = this.tickTime + slack;
    this.lastLimit = this.timeOf(tick - 1) + slack;
  }

  /** Stands at an instant within the tick, as an event of a chronological stage does. No later timer fires. */
  standAt(milliseconds: number): void {
    this.now = this.tickTime = this.limit = milliseconds;
  }

  /** Goes to a timer's due time. One that fell due while its chain sat out counts from this tick. */
  reach(due: number): void {
    this.now = due > this.lastLimit ? due : this.tickTime;
  }

  /** Returns to the time of the tick. */
  settle(): void {
    this.now = this.tickTime;
  }

  /** The due time of a timer that is set now. It is finite, so that the timer counts as set. */
  after(milliseconds: number): number {
    return milliseconds > 0 ? Math.min(this.now + milliseconds, Number.MAX_VALUE) : this.now;
  }

  /** A number that rises with each call, to order timers that are due at one time. */
  stamp(): number {
    return ++this.stamps;
  }

  /** A place in that order after every stamp so far, for a timer that the snapshot does not hold. */
  get unstamped(): number {
    return this.stamps + 0.5;
  }

  private timeOf(tick: number): number {
    return Math.round(tick * this.step * 1000 * this.grid) / this.grid;
  }
}
