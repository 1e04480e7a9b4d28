/** A checkpoint file is one line of text, then V8's serialisation of the checkpoint, gzipped. */
import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod/mini';
import { fail, messageOf, trueOrFalse } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { readVersioned, type FileFormat } from '../../base/files/versions.js';
import { checkOptions } from '../../base/options.js';
import { checkShape } from '../../node/check-shape.js';
import { prepare, writeAtomically } from '../../node/files.js';
import { checkFile, readStart } from '../../node/read-text.js';
import type { Checkpoint } from '../../streams/run/checkpoint-format.js';
import type { Commands } from '../../streams/run/model.js';
import { checkpoint } from '../../streams/run/resume.js';
import { Run } from '../../streams/run/run.js';
import { positionsOf } from '../recording/position.js';

const FORMAT: FileFormat = { name: 'checkpoint', version: 1 };
/** What every checkpoint has. `resume` checks the rest, by making its snapshot again. */
const SHAPE = z.object({
  model: z.string(),
  params: z.record(z.string(), z.unknown()),
  snapshot: z.object({ tick: z.int(), populations: z.array(z.unknown()) }),
  commands: z.array(z.unknown()),
});
const MAX_BYTES = 2 ** 31 - 1;

/** A checkpoint, with what its file holds besides. */
export interface SavedCheckpoint extends Checkpoint {
  /** A digest of the model's code. The command line stores one, and checks it on resuming. */
  readonly code?: string;
  /** Where the run's recordings stood, so that a resumed run can go on with them. */
  readonly recordings?: readonly unknown[];
}

/** A checkpoint of `running`, taken once its recordings are on the disk as far as its tick. */
export const withRecordings = <P, M extends string, C extends Commands>(
  running: Run<P, M, C>,
): SavedCheckpoint => ({ ...checkpoint(running), recordings: positionsOf(running) });

/**
 * Writes where a run stands. The file appears whole or not at all.
 *
 * @example saveCheckpoint(running, 'day-100.checkpoint')
 */
export function saveCheckpoint<P, M extends string, C extends Commands>(
  source: Run<P, M, C> | SavedCheckpoint,
  file: string,
  options: { overwrite?: boolean } = {},
): void {
  checkOptions(options, 'saveCheckpoint()', { overwrite: trueOrFalse });
  if (!(source instanceof Run) && !Array.isArray(source?.snapshot?.populations))
    fail('saveCheckpoint() takes a run, or a checkpoint, and then a file.');
  const state = serialize(source instanceof Run ? withRecordings(source) : source);
  if (state.length > MAX_BYTES) fail('A checkpoint holds at most 2 GiB, and this world is larger.');
  prepare(file, options.overwrite);
  const header = Buffer.from(`pincer checkpoint ${FORMAT.version}\n`);
  writeAtomically(file, Buffer.concat([header, gzipSync(state, { level: 1 })]));
}

/**
 * Reads a checkpoint, for `resume`, `fork` or `replay`. A damaged file is refused.
 *
 * @example resume(meadow, loadCheckpoint('day-100.checkpoint')).finish()
 */
export function loadCheckpoint(file: string): SavedCheckpoint {
  const [header, version] =
    headerOf(file) ??
    fail(`${file} is not a checkpoint. One is made by --checkpoint or saveCheckpoint().`);
  return inFile(file, () => {
    const saved = readVersioned(FORMAT, Number(version), () =>
      unpack(readFileSync(file).subarray(header.length)),
    );
    checkShape(SHAPE, saved, damaged);
    return saved as SavedCheckpoint;
  });
}

function unpack(bytes: Uint8Array): unknown {
  try {
    return deserialize(gunzipSync(bytes, { maxOutputLength: MAX_BYTES }));
  } catch (error) {
    return damaged(messageOf(error));
  }
}

const damaged = (cause: string): never =>
  fail(`This checkpoint is damaged (${cause}). Use an earlier one or a copy.`);

/** The first line of a checkpoint file and the version in it, or `null` for any other file. */
export const headerOf = (file: string): RegExpExecArray | null =>
  checkFile(file).isFile() ? /^pincer checkpoint (\d+)\n/.exec(String(readStart(file, 32))) : null;
