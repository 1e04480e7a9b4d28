import { setImmediate } from 'node:timers/promises';
import { firstValueFrom, fromEvent, NEVER, race } from 'rxjs';
import type { Run } from '../../streams/run/run.js';
import { fail } from '../../base/errors.js';
import { wallClock } from '../../node/seeded-only.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';

const SLICE_MS = 25;

/**
 * Runs flat out to the end or until `signal` aborts, but lets timers and signals in often, and
 * waits for each tick's answers. Each stretch between them is done inside `within`.
 */
export async function drive(
  running: Run,
  each: (snapshot: Snapshot) => void,
  signal?: AbortSignal,
  within = (work: () => void): void => work(),
): Promise<void> {
  within(() => each(running.snapshot));
  while (!running.done && !signal?.aborted) {
    if (running.questions.pending) {
      await firstValueFrom(race(running.answered(), signal ? fromEvent(signal, 'abort') : NEVER));
      continue;
    }
    const pause = wallClock() + SLICE_MS;
    within(() => {
      do each(running.step());
      while (!running.done && !running.questions.pending && wallClock() < pause);
    });
    if (!running.done) await setImmediate();
  }
}

/** Throws if a run with this tick limit would never end. */
export function checkEnds({ definition, model }: Run, ticks: number | undefined): void {
  if (ticks === undefined && !definition.until)
    fail(`Model "${model.name}" has no end. Give it until, or a limit such as --ticks 1000.`);
}
