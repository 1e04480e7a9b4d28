/** The checkpoint options of `pincer run`. */
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fail } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import {
  loadCheckpoint,
  saveCheckpoint,
  withRecordings,
  type SavedCheckpoint,
} from '../../experiments/checkpoint/file.js';
import { fork } from '../../experiments/checkpoint/fork.js';
import { codeOf } from '../../node/code-digest.js';
import { declaredData, withData } from '../../node/data-digest.js';
import { prepare } from '../../node/files.js';
import { isExample } from '../../node/load-model.js';
import { seededOnly, wallClock } from '../../node/seeded-only.js';
import type { Model } from '../../streams/run/model.js';
import { restore } from '../../streams/run/resume.js';
import type { RunOptions } from '../../streams/run/run-options.js';
import type { Run } from '../../streams/run/run.js';

/** The flags of `pincer run` that save, resume and fork a run. */
export interface CheckpointOptions {
  checkpoint?: string;
  /** In seconds of real time. */
  checkpointEvery?: number;
  resume?: string;
  fork?: string;
  at?: number;
  afresh?: boolean;
  overwrite?: boolean;
}

/** What those flags lead to. */
export interface Checkpoints {
  /** The run that `--resume` or `--fork` leads to, if either is given. */
  restored: Run | undefined;
  /** Saves if there is a file to save to, and if it is time to or this is the `last` chance. */
  save(running: Run, last?: boolean): void;
}

/** Restores the run that the flags name, and prepares to save. `changes` are those of a fork. */
export async function checkpoints(
  model: Model,
  source: URL,
  options: CheckpointOptions,
  changes: Pick<RunOptions, 'seed' | 'params' | 'ticks'>,
): Promise<Checkpoints> {
  const { checkpoint: target, resume: resumed, fork: forked, checkpointEvery = 300 } = options;
  const code = isExample(source)
    ? undefined
    : withData(
        (await codeOf(source, { keepNames: true })).digest,
        declaredData(fileURLToPath(source)),
      );
  const continues = !!target && !!resumed && resolve(target) === resolve(resumed);
  if (target) prepare(target, options.overwrite ?? continues);

  let restored: Run | undefined;
  if (resumed) {
    const saved = loadCheckpoint(resumed);
    checkUnchanged(model, saved, resumed, changes);
    // 0.1.0 digested the code with its names shortened.
    const stored = [undefined, code, code && !saved.edition && (await codeOf(source)).digest];
    const edited = code !== undefined && !stored.includes(saved.code);
    const onDifference = (difference: string): void =>
      console.error(
        `${resumed} goes on from its snapshot. Another version of Pincer saved it, and this one ` +
          `would have made its past otherwise: ${difference}.`,
      );
    restored = seededOnly(() =>
      restore(model, saved, { ticks: changes.ticks, edited, onDifference }),
    );
  } else if (forked) {
    const { at, afresh } = options;
    restored = seededOnly(() => fork(model, loadCheckpoint(forked), { ...changes, at, afresh }));
  }

  let due = wallClock() + checkpointEvery * 1000;
  return {
    restored,
    save(running, last = false) {
      if (!target || (!last && wallClock() < due)) return;
      saveCheckpoint({ ...withRecordings(running), code }, target, { overwrite: true });
      due = wallClock() + checkpointEvery * 1000;
    },
  };
}

function checkUnchanged(
  model: Model,
  saved: SavedCheckpoint,
  file: string,
  { seed, params }: RunOptions,
): void {
  if (saved.model !== model.name) return;
  const refuse = (reason: string): never =>
    fail(
      `${file} was saved with ${reason}. To go on from it all the same, use --fork for --resume.`,
    );
  if ((seed ?? saved.snapshot.seed) !== saved.snapshot.seed)
    refuse(`the seed "${saved.snapshot.seed}"`);
  if (digest({ ...saved.params, ...params }) !== digest(saved.params)) refuse('other parameters');
}
