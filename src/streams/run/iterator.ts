import type { Snapshot } from '../../world/snapshot/snapshot.js';

/** What the iterator needs of a run. */
interface Steppable {
  readonly snapshot: Snapshot;
  step(ticks: number): Snapshot;
  answered(): Promise<void>;
}

/** A run's latest snapshot, and then one more for each call of `next`, once its questions are answered. */
export function snapshotsOf(running: Steppable): AsyncIterableIterator<Snapshot> {
  let started = false;
  const next = (): IteratorResult<Snapshot> => {
    const before = started ? running.snapshot : undefined;
    const value = running.step(started ? 1 : 0);
    started = true;
    return value === before ? { done: true, value: undefined } : { done: false, value };
  };
  const iterator = {
    next: () => running.answered().then(next),
    [Symbol.asyncIterator]: () => iterator,
  };
  return iterator;
}
