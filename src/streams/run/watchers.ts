import { Observable, Subject, type Operator, type Subscription } from 'rxjs';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { WorldEvent } from '../../world/storage/store.js';
import { context } from '../chain/context.js';
import { Timeline } from '../chain/timeline.js';
import { fireDue, Timers } from '../chain/timers.js';

/** The subscribers to a run's streams. Their timers follow its clock, but are kept apart, so watching changes nothing. */
export class Watchers {
  readonly snapshots = new Subject<Snapshot>();
  private readonly timers: Timers;

  constructor(step: number) {
    this.timers = new Timers(new Timeline(step));
  }

  /** A stream of the run's, on which time operators can use the clock. */
  stream<T>(source: Observable<T>): Observable<T> {
    return new Watched(this, source);
  }

  /** Each event of each snapshot. It is written out, since `mergeMap` would add 2 kB to every bundle. */
  eventsOf(snapshots: Observable<Snapshot>): Observable<WorldEvent> {
    return this.stream(
      new Observable((subscriber) =>
        snapshots.subscribe({
          next: ({ events }) => events.forEach((event) => subscriber.next(event)),
          error: (error) => subscriber.error(error),
          complete: () => subscriber.complete(),
        }),
      ),
    );
  }

  /** Fires the timers that fall due with a snapshot, and then tells of it. */
  next(snapshot: Snapshot): void {
    this.timers.timeline.begin(snapshot.tick);
    if (this.snapshots.observed || this.timers.size > 0)
      this.within(() => (this.fire(), this.snapshots.next(snapshot)));
  }

  end(error: Error | undefined): void {
    this.within(() => (error ? this.snapshots.error(error) : this.snapshots.complete()));
  }

  /** Calls `work` with the watchers' timers as the clock's, and then fires those that are due. */
  within<T>(work: () => T): T {
    const { watching } = context;
    if (watching === this.timers) return work();
    context.watching = this.timers;
    try {
      const result = work();
      if (this.snapshots.isStopped) this.runOut();
      this.fire();
      return result;
    } finally {
      context.watching = watching;
    }
  }

  private fire(): void {
    fireDue(this.timers.timeline, [], this.timers, () => true);
  }

  /** After the last tick, time goes on to the last timer that waits, so that no delayed value is lost. */
  private runOut(): void {
    const { timeline } = this.timers;
    for (const { due } of this.timers.all()) timeline.limit = Math.max(timeline.limit, due);
  }
}

/** A stream whose subscriptions, and those of all that is piped from it, use the watchers' timers. */
class Watched<T> extends Observable<T> {
  constructor(
    private readonly watchers: Watchers,
    source: Observable<unknown>,
  ) {
    super();
    this.source = source;
  }

  override lift<R>(operator?: Operator<T, R>): Observable<R> {
    return Object.assign(new Watched<R>(this.watchers, this), { operator });
  }

  override subscribe(...given: unknown[]): Subscription {
    return this.watchers.within(() => super.subscribe(...(given as [])));
  }
}
