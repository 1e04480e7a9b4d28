/** What each of the pool's threads runs. */
import { workerData } from 'node:worker_threads';
import { loadModel } from '../loader/load-model.js';
import { editedFile } from '../recording/code-digest.js';
import { reserveOutput } from '../recording/terminal.js';
import type { Model } from '../streams/model.js';
import { fail } from '../world/errors.js';
import { execute, type Job, type Outcome } from './execute.js';
import type { Source } from './source.js';

const models: Model[] = [];

reserveOutput();

export async function load(): Promise<void> {
  for (const { reference, code } of workerData as Source[]) {
    models.push(await loadModel(reference));
    const edited = editedFile(code);
    if (edited) fail(`${edited} has been edited since the start. Put it back, or start afresh.`);
  }
}

export default function run({ model, job }: { model: number; job: Job }): Outcome {
  return execute(models[model], job);
}
