/** The entry of the worker thread that runs a model's file. */
import { parentPort, workerData } from 'node:worker_threads';
import { declaredFiles } from '../../data/file.js';
import { prepareLoader } from '../../node/load-model.js';
import { runThread } from '../thread/run-thread.js';
import { loadModelWithView, type ModelFiles } from './model-files.js';
import { placeOf } from './source-place.js';
import { temporaryFile } from './temporary-file.js';

const files = workerData as ModelFiles;
const port = parentPort as unknown as MessagePort;

await prepareLoader(new URL(files.model));
runThread(
  port,
  () =>
    loadModelWithView(files).finally(() => port.postMessage({ data: [...declaredFiles.keys()] })),
  { locate: placeOf, openStore: temporaryFile },
);
