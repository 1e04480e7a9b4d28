import { availableParallelism, hostname } from 'node:os';
import { fail, inRange, messageOf, whole } from '../../../base/errors.js';
import { toJson } from '../../../base/files/to-json.js';
import { callable, checkOptions, oneName } from '../../../base/options.js';
import { Pool } from '../threads/pool.js';
import { sourceOf, type ModelSource } from '../threads/source.js';
import { briefly, connect, ignore } from './connection.js';
import { renewQueue } from './expiry.js';
import type { JobMessage } from './protocol.js';

/** Where a worker finds its queue, and how many runs it makes at once. */
export interface WorkerOptions {
  /** The URL of a Redis or Valkey server. */
  redis: string;
  /** Threads. By default, one for each core. */
  workers?: number;
  /** Seconds of silence after which this worker's runs go to another. The default is 10. */
  lock?: number;
  /** Told of a lost connection, and of sweeps and jobs that the worker refuses. */
  onNotice?: (message: string) => void;
}

/** A worker that is taking runs from a queue. */
export interface QueueWorker {
  /** Stops at once. The runs in hand go back to the queue when their locks lapse. */
  close(): Promise<void>;
  /** Settles when the worker has closed. It rejects if the worker could not go on. */
  readonly closed: Promise<void>;
}

/** A run is recorded as failed once this many more workers have died with it in hand. */
const MAX_STALLS = 5;
const RENEW_MS = 2000;

/**
 * Takes runs of `models`, and of nothing else, from a queue. They run in threads, so that however
 * long one takes, its lock is renewed.
 *
 * @example await startWorker(['meadow.ts'], { redis: 'redis://localhost:6379' })
 */
export async function startWorker(
  models: readonly (string | URL)[],
  options: WorkerOptions,
): Promise<QueueWorker> {
  checkOptions(options, 'startWorker()', {
    redis: oneName,
    workers: (workers: number) => whole(workers, 'The number of workers', 1),
    lock: (seconds: number) => inRange(seconds, 'The lock', 1, 3600),
    onNotice: callable,
  });
  const { workers = availableParallelism(), lock = 10, onNotice = ignore } = options;
  const lockDuration = Math.round(lock * 1000);
  if (!Array.isArray(models) || models.length === 0)
    fail('A worker needs a list of models to run.');
  const { addressOf, readJobMessage } = await import('./protocol.js');
  const sources = await Promise.all(models.map(sourceOf));
  const pool = new Pool(sources, workers);
  const [{ bullmq, redis, database, refusal }, names, data] = await (async () => {
    await pool.warm();
    const loaded = await pool.models();
    const declared = (await pool.data()) ? await Promise.all(sources.map(dataOf)) : [];
    return [
      await connect(options.redis, onNotice),
      loaded.map(({ name }) => name),
      declared,
    ] as const;
  })().catch(async (error: unknown) => {
    await pool.close();
    throw error;
  });
  const addresses = sources.map((source, i) =>
    addressOf(names[i], { ...source, data: data[i] }, database),
  );
  const worker = `${process.pid}@${hostname()}`;
  // If Redis refuses a command, the worker closes, since BullMQ would retry at once and for ever.
  const trouble = (error: unknown): void => {
    const fault = refusal(error);
    if (fault) void close(fault);
  };

  function accept(text: string, version: string): JobMessage {
    try {
      const message = readJobMessage(text);
      return message.version === version
        ? message
        : fail('It is for a different version of the model.');
    } catch (error) {
      const reason = `A worker refused a job. ${messageOf(error).replace(/\s+/g, ' ').slice(0, 300)}`;
      onNotice(reason);
      throw new bullmq.UnrecoverableError(reason);
    }
  }

  const consumers = addresses.map(({ queue, version }, model) => {
    const take = async ({ data }: { data: string }): Promise<string> => {
      const { job, timeout } = accept(data, version);
      // A fault of this worker's is none of the run's, so the job is left for another to take.
      return pool.run(job, model, timeout).then(
        (outcome) => toJson({ ...outcome, worker }),
        (error: Error) => {
          void close(error);
          return new Promise(ignore);
        },
      );
    };
    return new bullmq.Worker(queue, take, {
      connection: redis,
      autorun: false,
      concurrency: workers,
      lockDuration,
      stalledInterval: Math.ceil(lockDuration / 2),
      maxStalledCount: MAX_STALLS,
      runRetryDelay: 1000,
    }).on('error', trouble);
  });
  const renewKeys = (): Promise<unknown> =>
    Promise.all(consumers.map((consumer) => renewQueue(redis, consumer)));
  const renewal = setInterval(() => {
    if (redis.status === 'ready') renewKeys().catch(trouble);
  }, RENEW_MS);

  // Listening is how a worker is counted, and how it hears of a sweep that it cannot serve.
  const told = new Set<string>();
  const listener = redis.duplicate().on('error', trouble);
  listener.on('message', (channel: string, message: string) => {
    const model = addresses.findIndex(({ family, queue }) => [family, queue].includes(channel));
    const own = [...addresses.map(({ version }) => version), String(database)];
    if (model < 0 || own.includes(message) || told.has(channel + message)) return;
    told.add(channel + message);
    onNotice(
      channel === addresses[model].family
        ? `Refusing a sweep of a different version of model "${names[model]}" or of Pincer.`
        : `Refusing a sweep of model "${names[model]}" in database ${Number(message)} of Redis, ` +
            `since this worker has database ${database}. Give both ends the same URL.`,
    );
  });

  let settle: (error?: Error) => void;
  const closed = new Promise<void>((resolve, reject) => {
    settle = (error) => (error ? reject(error) : resolve());
  });
  let closing: Promise<void> | undefined;
  const close = (error?: Error): Promise<void> =>
    (closing ??= (async () => {
      clearInterval(renewal);
      listener.disconnect();
      await Promise.all([
        briefly(Promise.all(consumers.map((consumer) => consumer.close(true))).finally(renewKeys)),
        pool.close(),
      ]);
      redis.disconnect();
      settle(error);
    })());

  try {
    await listener.subscribe(
      ...addresses.flatMap(({ family, queue, local }) => [family, queue, local]),
    );
  } catch (error) {
    await close();
    throw refusal(error) ?? error;
  }
  for (const consumer of consumers)
    consumer.run().catch((error: Error) => close(refusal(error) ?? error));
  return { close: () => close(), closed };
}

/** Only a thread that loads a model by itself can tell which data files are that model's. */
async function dataOf(source: ModelSource): Promise<ModelSource['data']> {
  const alone = new Pool([source], 1);
  return alone.data().finally(() => alone.close());
}
