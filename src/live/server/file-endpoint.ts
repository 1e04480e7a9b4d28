/** A model that is given by its file. It runs in a worker thread, and again whenever it is saved. */
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { firstValueFrom, race, timer } from 'rxjs';
import { fail } from '../../base/errors.js';
import { isExample } from '../../node/load-model.js';
import { failureOf } from '../hub/run/failure.js';
import type { FromThread, Launch, Spawn } from '../thread/messages.js';
import { Supervisor } from '../thread/supervisor.js';
import type { Endpoint } from '../protocol/endpoint.js';
import { DIST } from './assets.js';
import type { ModelFiles } from './model-files.js';
import { formatFailure, placeOf } from './source-place.js';
import { SourceWatcher } from './source-watcher.js';

/** A model that takes longer to load is served all the same, so that a page can stop it. */
const LOAD_WAIT_MS = 10_000;

/** Starts the model's thread, and watches its files. It rejects if the model does not load. */
export async function fileEndpoint(files: ModelFiles, launch: Launch): Promise<Endpoint> {
  const isShipped = isExample(new URL(files.model)) && files.view === undefined;
  const watcher = isShipped ? undefined : new SourceWatcher(files);
  const start = (): Spawn => startThread(files, (data) => watcher?.add(data));
  /** A thread that has loaded Pincer already, so that an edit need not wait for that. */
  let spare: Spawn | undefined;
  let closed = false;
  const spawn: Spawn = (listen) => {
    const thread = spare ?? start();
    spare = undefined;
    return thread((message) => {
      if (watcher && !closed && message.type === 'heartbeat') spare ??= start();
      listen(message);
    });
  };
  const supervisor = new Supervisor(
    spawn,
    launch,
    async (failure) => (await watcher?.buildFailure) ?? failure,
  );
  watcher?.change$.subscribe(() => {
    watcher.scan();
    supervisor.reload();
  });
  const close = (): void => {
    closed = true;
    watcher?.close();
    supervisor.close();
    spare?.(() => {}).terminate();
  };
  const failure = await firstValueFrom(race(supervisor.loaded, timer(LOAD_WAIT_MS)));
  if (!failure) return { join: (channel) => supervisor.join(channel), close };
  close();
  return fail(formatFailure(failure));
}

/** The bytes of a model's card in a gallery. */
export function previewFile(files: ModelFiles): Promise<Uint8Array> {
  return new Promise((resolve, reject) => {
    const thread = startThread(files, () => {})((message) => {
      if (message.type === 'started') return thread.post({ type: 'preview' });
      if (message.type === 'preview') resolve(message.bytes);
      if (message.type === 'failed') reject(new Error(formatFailure(message.failure)));
      clearTimeout(limit);
      thread.terminate();
    });
    const limit = setTimeout(() => {
      reject(new Error('This model takes too long for a preview.'));
      thread.terminate();
    }, 2 * LOAD_WAIT_MS).unref();
  });
}

/** Starts a thread at once. What it says waits until the result is called with a listener. */
function startThread(files: ModelFiles, onData: (addresses: string[]) => void): Spawn {
  const worker = new Worker(join(DIST, 'src/live/server/model-thread.js'), { workerData: files });
  const early: FromThread[] = [];
  let hear = (message: FromThread): void => void early.push(message);
  const die = (error: unknown): void =>
    hear({ type: 'failed', failure: failureOf(error, placeOf) });
  const exit = (): void => die('The model ended its own thread, as process.exit() does.');
  worker.on('message', (message: FromThread | { data: string[] }) =>
    'data' in message ? onData(message.data) : hear(message),
  );
  worker.on('error', (error) => (worker.off('exit', exit), die(error)));
  worker.on('exit', exit);
  return (listen) => {
    queueMicrotask(() => early.forEach((hear = listen)));
    return {
      post: (message) => worker.postMessage(message),
      terminate: () => void worker.off('exit', exit).terminate(),
    };
  };
}
