import { fileURLToPath } from 'node:url';
import { codeOf, type Code } from '../../../node/code-digest.js';
import type { DataDigests } from '../../../node/data-digest.js';
import { exampleNames, loadModel, locateModel } from '../../../node/load-model.js';

/** Where a thread finds a model, and how it knows that it is the same. */
export interface ModelSource {
  /** An example's name, or an absolute path. */
  readonly reference: string;
  readonly code: Code;
  /** The data files that it declares, which are known once a thread has loaded it. */
  readonly data?: DataDigests;
}

/** Finds a model without running any of its code, which might hang or end the process. */
export async function sourceOf(given: string | URL): Promise<ModelSource> {
  const name = typeof given === 'string' ? given : fileURLToPath(given);
  const url = locateModel(name);
  const reference = exampleNames().includes(name) ? name : fileURLToPath(url);
  try {
    return { reference, code: await codeOf(url, { keepNames: true }) };
  } catch (error) {
    // The loader has better words for a file that does not compile.
    await loadModel(reference);
    throw error;
  }
}
