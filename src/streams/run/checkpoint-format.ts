/** What a checkpoint holds, and how one is read and checked. */
import { fail } from '../../base/errors.js';
import type { SnapshotData } from '../../world/snapshot/snapshot.js';
import type { Command } from './inbox.js';
import { fromText, type SaveText } from './saves/text.js';

/** All that it takes to go on with a run. It is plain data and typed arrays, and survives JSON as text. */
export interface Checkpoint {
  /** The model's name. */
  readonly model: string;
  /** The value of every parameter. */
  readonly params: Readonly<Record<string, unknown>>;
  /** The world where the run stood. */
  readonly snapshot: SnapshotData;
  /** The hash of that snapshot. */
  readonly hash: string;
  /** The commands carried out, and those that wait for a later tick. */
  readonly commands: readonly Command[];
  /** Whether RxJS operators hold state that the snapshot lacks, so that resuming must replay. */
  readonly replay: boolean;
  /** Where a replay starts, if not from the model's set-up: the first snapshot of a fork. */
  readonly origin?: SnapshotData;
  /** The snapshot before, from which the last tick is made again to check the model. */
  readonly previous?: SnapshotData;
  /** Tells apart the releases of Pincer that give other results. 0.1.0 stored none. */
  readonly edition?: number;
}

/** The checkpoint that text or bytes stand for. */
export function readCheckpoint<S extends Checkpoint>(saved: S | SaveText): S {
  if (typeof saved !== 'string' && !('byteLength' in Object(saved))) return saved as S;
  const read = fromText(saved as SaveText) as S;
  // A host's save is its own origin, and does not store that twice.
  return 'fraction' in read ? { ...read, origin: read.snapshot } : read;
}

/** Throws unless `saved` is a whole checkpoint of the model with this name. */
export function checkModel(name: string, saved: Checkpoint): void {
  if (!ArrayBuffer.isView(saved?.snapshot?.populations?.[0]?.ids ?? new Float64Array()))
    fail(
      'This copy of a checkpoint went through JSON, which lost its columns. Stringify the checkpoint itself.',
    );
  if (!saved?.snapshot) fail('Expected a checkpoint, from checkpoint() or loadCheckpoint().');
  if (saved.model !== name)
    fail(`This checkpoint is of model "${saved.model}", not "${name}". Use that one.`);
}
