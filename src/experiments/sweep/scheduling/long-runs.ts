/** Points out a run that may never end, which would otherwise hold a study up without a word. */
import { nameOf } from '../job/difference.js';
import type { Executor } from '../job/job.js';

/** A run is long after this many milliseconds, or after `ALONE_MS` if no other has ended. */
const [LEAST_MS, ALONE_MS] = [10_000, 60_000];
/** It must also have taken this many times as long as any run that has ended. */
const FACTOR = 20;

/** Wraps `make`, and gives notice of the first run with no tick limit that takes far too long. */
export function noticingLongRuns(
  make: Executor['run'],
  notice: (message: string) => void,
): Executor['run'] {
  let longest: number | undefined;
  let told = false;
  return async (job) => {
    if (told || job.ticks !== undefined) return make(job);
    const start = Date.now();
    const timer = setInterval(() => {
      const elapsed = Date.now() - start;
      if (told || elapsed < (longest === undefined ? ALONE_MS : FACTOR * longest)) return;
      told = true;
      notice(
        `The run with ${nameOf(job)} has not ended after ${Math.round(elapsed / 1000)} s. ` +
          "If the model's until may never hold, mend it, or give a limit such as --ticks 1000.",
      );
    }, LEAST_MS).unref();
    const outcome = await make(job).finally(() => clearInterval(timer));
    if (outcome.metrics) longest = Math.max(longest ?? 0, Date.now() - start);
    return outcome;
  };
}
