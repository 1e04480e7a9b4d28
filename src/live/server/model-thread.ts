/** The entry of the worker thread that runs a model's file. */
import { parentPort, workerData } from 'node:worker_threads';
import { declaredFiles } from '../../data/file.js';
import { prepareLoader } from '../../node/load-model.js';
import { runThread } from '../thread/run-thread.js';
import { loadExhibit, type ModelFiles } from './exhibit.js';
import { placeOf } from './source-place.js';

const files = workerData as ModelFiles;
const port = parentPort as unknown as MessagePort;

await prepareLoader(new URL(files.model));
runThread(
  port,
  () => loadExhibit(files).finally(() => port.postMessage({ data: [...declaredFiles.keys()] })),
  placeOf,
);
