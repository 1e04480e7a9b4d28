import { filter, map, Observable } from 'rxjs';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { Trace } from '../chain/trace.js';

/** Those who follow single agents. The engine traces an agent only while it has an inspector. */
export class Inspectors {
  private readonly counts = new Map<number, number>();

  constructor(
    private readonly traces: Map<number, Trace | undefined>,
    private readonly snapshots: Observable<Snapshot>,
  ) {}

  follow(id: number): Observable<Trace> {
    return new Observable((subscriber) => {
      this.count(id, 1);
      subscriber.add(() => this.count(id, -1));
      return this.snapshots
        .pipe(
          map(({ tick }) => (this.traces.get(id)?.tick === tick ? this.traces.get(id) : undefined)),
          filter((trace) => trace !== undefined),
        )
        .subscribe(subscriber);
    });
  }

  private count(id: number, change: number): void {
    const { counts, traces } = this;
    const count = (counts.get(id) ?? 0) + change;
    counts.set(id, count);
    if (count > 0) traces.set(id, traces.get(id));
    else for (const watched of [traces, counts]) watched.delete(id);
  }
}
