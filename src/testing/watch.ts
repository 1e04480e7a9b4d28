import { materialize, type Observable } from 'rxjs';
import type { Commands, Model } from '../streams/run/model.js';
import { run, type Run } from '../streams/run/run.js';
import type { RunOptions } from '../streams/run/run-options.js';
import { keyed } from '../base/options.js';
import { assertSame, type ExpectOptions } from './diagram.js';
import { parse, type Legend, type Marble } from './parse.js';

/**
 * Starts a marble test of a whole model. Frame 0 is the snapshot of tick 0.
 *
 * @example
 * watch(meadow, ({ world$ }) => world$.pipe(map((world) => world.count(sheep))))
 *   .expect('aab(c|)', { a: 2, b: 1, c: 0 });
 */
export function watch<P, M extends string, C extends Commands, T>(
  model: Model<P, M, C>,
  select: (running: Run<P, M, C>) => Observable<T>,
  options: RunOptions<NoInfer<P>> = {},
): { expect(diagram: string, values?: Legend<T>, options?: ExpectOptions): void } {
  keyed(options, 'The options of watch()');
  return {
    expect(diagram, legend, expectOptions) {
      const running = run(model, { seed: 'marbles', ...options });
      const start = running.snapshot.tick;
      const { step } = running.definition;
      const { marbles: expected, frames } = parse(diagram, legend, step);
      const actual: Marble[] = [];
      const subscription = select(running)
        .pipe(materialize())
        .subscribe((notification) => {
          const frame = (running.error?.tick ?? running.snapshot.tick) - start;
          actual.push({ frame, notification });
        });
      try {
        running.step(Math.max(0, frames - 1));
      } catch (error) {
        if (expected.at(-1)?.notification.kind !== 'E') throw error;
      } finally {
        subscription.unsubscribe();
        running.stop();
      }
      assertSame([{ label: '', expected, actual }], { frames, step, legend }, expectOptions);
    },
  };
}
