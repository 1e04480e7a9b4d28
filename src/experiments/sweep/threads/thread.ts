/** What each of the pool's threads runs. */
import { setImmediate } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';
import { fail, messageOf } from '../../../base/errors.js';
import { editedFile } from '../../../node/code-digest.js';
import { declaredData, type DataDigests } from '../../../node/data-digest.js';
import { loadModel } from '../../../node/load-model.js';
import { seededImport } from '../../../node/seeded-only.js';
import { reserveOutput } from '../../../node/terminal.js';
import type { Model } from '../../../streams/run/model.js';
import { execute, outline } from '../job/execute.js';
import type { Job, ModelOutline, Outcome } from '../job/job.js';
import type { ModelSource } from './source.js';

/** What the pool sends to a thread. */
export interface ThreadTask {
  /** An index into the pool's sources. */
  readonly model: number;
  readonly job: Job;
}

/** An error travels in parts, since one that is thrown between threads loses its name and code. */
export type Loaded =
  { models: Pick<Model, 'name' | 'params'>[]; data?: DataDigests } | { error: object };

const models: Model[] = [];

reserveOutput();

/** Returns once this module has loaded, and runs none of a model's code. */
export const started = (): void => undefined;

export async function load(): Promise<Loaded> {
  try {
    for (const { reference, code } of workerData as ModelSource[]) {
      models.push(await seededImport(() => loadModel(reference)));
      const edited = editedFile(code);
      if (edited) fail(`${edited} has been edited since the start. Put it back, or start afresh.`);
    }
    const data = declaredData((workerData as ModelSource[])[0].reference);
    return { models: models.map(({ name, params }) => ({ name, params })), data };
  } catch (error) {
    const { name = 'PincerError', stack } = Object(error) as Partial<Error>;
    const plain = Object.entries(Object(error) as object).filter(
      ([, part]) => Object(part) !== part,
    );
    return { error: { ...Object.fromEntries(plain), name, stack, message: messageOf(error) } };
  }
}

export const outlineOf = ({ model, job }: ThreadTask): ModelOutline | undefined =>
  outline(models[model], job);

export async function run({ model, job }: ThreadTask): Promise<Outcome> {
  const outcome = await execute(models[model], job);
  // A promise that the model left rejected ends the thread now, and not in the next run.
  await setImmediate();
  return outcome;
}
