import { setImmediate } from 'node:timers/promises';
import { firstValueFrom, fromEvent, NEVER, race } from 'rxjs';
import { fail } from '../base/errors.js';
import type { Run } from '../streams/run/run.js';
import type { Snapshot } from '../world/snapshot/snapshot.js';
import { wallClock } from './seeded-only.js';

const SLICE_MS = 25;

/**
 * Runs flat out to the end or until `signal` aborts, but lets timers and signals in often, and
 * waits for each tick's answers. Each stretch between them is done inside `within`.
 */
export async function stepToEnd(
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
  if (ticks === undefined && !definition.until) refuseEndless(model);
}

/** The error for a model that has no `until`, and is given no tick limit. */
export const refuseEndless = ({ name }: { name: string }): never =>
  fail(`Model "${name}" has no end. Give it until, or a limit such as --ticks 1000.`);
