import { Observable } from 'rxjs';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { Commands, Model } from './model.js';
import { run } from './run.js';
import type { RunOptions } from './run-options.js';

/**
 * The snapshots of a run, from tick 0, as fast as they can be made. Each subscriber gets a run of
 * its own, which stops as soon as it unsubscribes.
 *
 * @example simulate(flocking, { seed: 7 }).pipe(take(600)).subscribe(draw)
 */
export function simulate<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  options: RunOptions<NoInfer<P>> = {},
): Observable<Snapshot> {
  return new Observable((subscriber) => {
    const running = run(model, options);
    subscriber.add(() => running.stop());
    running.world$.subscribe(subscriber);
    running.step(Infinity);
  });
}
