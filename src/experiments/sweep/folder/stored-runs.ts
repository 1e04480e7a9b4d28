/** Whether a model still gives the results that were stored for it. */
import { toJson } from '../../../base/files/to-json.js';
import { sha } from '../../../node/code-digest.js';
import { difference } from '../job/difference.js';
import type { FinishedRun, RunSettings } from '../job/job.js';
import type { Pool } from '../threads/pool.js';

/** How many conditions have a run repeated after a change of code, and otherwise. */
export const MAX_AFTER_CHANGE = 64;
const MAX_OTHERWISE = 6;

/**
 * The runs with a result that stand for all: the latest, the first, and one for each condition.
 * If the code has not `changed`, only data can have, so conditions count as one unless they differ
 * in a text, which may name a file.
 */
export function representatives(runs: Iterable<FinishedRun>, changed: boolean): FinishedRun[] {
  const most = changed ? MAX_AFTER_CHANGE : MAX_OTHERWISE;
  let first: FinishedRun | undefined;
  let latest: FinishedRun | undefined;
  // Keeping the conditions with the least digests draws evenly from any number of them.
  let kept = new Map<string, FinishedRun>();
  const least = (): [string, FinishedRun][] =>
    [...kept].sort(([a], [b]) => (a < b ? -1 : 1)).slice(0, most);
  for (const run of runs) {
    if (!run.metrics) continue;
    first ??= run;
    latest = run;
    const values = Object.values(run.params).filter((one) => changed || typeof one === 'string');
    kept.set(sha(toJson(values)), run);
    if (kept.size > 16 * most) kept = new Map(least());
  }
  return first && latest ? [...new Set([latest, first, ...least().map(([, run]) => run)])] : [];
}

/**
 * Repeats `runs`, and says how the first that differs does. The first of them meets a new thread,
 * and so shows what its old one had carried over from other runs.
 */
export async function firstDifference(
  runs: readonly FinishedRun[],
  pool: Pool,
  settingsFor: (run: FinishedRun) => RunSettings,
): Promise<string | undefined> {
  const repeats = runs.map((run) =>
    pool.run({ seed: run.seed, params: run.params, commands: run.commands, ...settingsFor(run) }),
  );
  // Closing the pool rejects those that are no longer awaited.
  void Promise.allSettled(repeats);
  for (const [i, run] of runs.entries()) {
    const found = difference(run, await repeats[i]);
    if (found) return found;
  }
  return undefined;
}
