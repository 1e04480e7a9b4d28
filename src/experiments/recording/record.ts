import { defer, finalize, tap, type MonoTypeOperatorFunction } from 'rxjs';
import { stepToEnd } from '../../node/step-to-end.js';
import type { Commands } from '../../streams/run/model.js';
import type { Run } from '../../streams/run/run.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { Recorder } from './recorder.js';
import type { RecordOptions } from './tables/selection.js';

/**
 * An operator that writes a run's snapshots to `file`, and passes them on. The extension picks
 * the format: .csv, .jsonl, .parquet or .mcap. The file is closed when the subscription or the
 * process ends. On a resumed run, it goes on with the recording that the saved run was writing.
 *
 * @example game.world$.pipe(record(game, 'game.parquet', { fields: ['position'] })).subscribe(draw)
 */
export function record<P, M extends string, C extends Commands, F = Record<string, unknown>>(
  running: Run<P, M, C>,
  file: string,
  options: RecordOptions<NoInfer<M>, F> = {},
): MonoTypeOperatorFunction<Snapshot> {
  return (snapshot$) =>
    defer(() => {
      const recorder = new Recorder(running, file, options as RecordOptions);
      const close = (): void => recorder.close();
      // Closing in `tap` turns a failure of the last write into the stream's error.
      return snapshot$.pipe(
        tap({ next: (snapshot) => recorder.add(snapshot), complete: close, error: close }),
        finalize(close),
      );
    });
}

/**
 * Runs to the end, or until `signal` aborts, while recording. It gives the names of the files.
 *
 * @example await recordToEnd(run(meadow, { seed: 7 }), 'meadow.csv')
 */
export async function recordToEnd<
  P,
  M extends string,
  C extends Commands,
  F = Record<string, unknown>,
>(
  running: Run<P, M, C>,
  file: string,
  { signal, ...options }: RecordOptions<NoInfer<M>, F> & { signal?: AbortSignal } = {},
): Promise<string[]> {
  const recorder = new Recorder(running, file, options as RecordOptions);
  try {
    await stepToEnd(running, (snapshot) => recorder.add(snapshot), signal);
  } finally {
    recorder.close();
  }
  return recorder.files;
}
