/** The sweep's end of the queue. */
import type { Queue, QueueEvents } from 'bullmq';
import type { Redis } from 'ioredis';
import { PincerError } from '../../../base/errors.js';
import { toJson } from '../../../base/files/to-json.js';
import { sha } from '../../../node/code-digest.js';
import { failure } from '../job/execute.js';
import type { Executor, FinishedRun, Job, Outcome } from '../job/job.js';
import type { ModelSource } from '../threads/source.js';
import { briefly, connect, ignore, type RedisConnection } from './connection.js';
import { KEEP_SECONDS, renew, renewQueue } from './expiry.js';
import { addressOf, PROTOCOL, readAnswer, type Address, type JobMessage } from './protocol.js';
import { startWorker, type QueueWorker } from './worker.js';

interface DispatchOptions {
  readonly name: string;
  readonly source: ModelSource;
  readonly timeout: number;
  /** How many threads of this process join the queue's workers. */
  readonly workers: number | undefined;
  readonly onNotice: (message: string) => void;
  /** Given the first result of each worker, whose data may not be this machine's. */
  readonly onWorker: (worker: string, run: FinishedRun) => void;
}

interface Pending {
  readonly job: Job;
  readonly message: string;
  readonly resolve: (outcome: Outcome) => void;
  readonly reject: (error: Error) => void;
}

const POLL_MS = 2000;
/** How many polls in a row may find only workers that cannot take the runs. */
const MAX_MISMATCHES = 5;
/** How many workers have their first result repeated by the sweep's own machine. */
const MAX_CHECKED = 16;
const KEEP = { age: KEEP_SECONDS };

/** An executor that hands its jobs to the workers of the queue at `url`. */
export async function dispatch(url: string, options: DispatchOptions): Promise<Executor> {
  const { source, workers, onNotice } = options;
  const connection = await connect(url, onNotice);
  try {
    const own =
      workers === undefined
        ? workers
        : await startWorker([source.reference], { redis: url, workers });
    return new Dispatcher(connection, own, options);
  } catch (error) {
    connection.redis.disconnect();
    throw error;
  }
}

/**
 * A job's id is a digest of its contents, so adding it again does no harm. Events bring results
 * quickly, and a poll every few seconds makes good whatever a restart of Redis has lost.
 */
class Dispatcher implements Executor {
  readonly capacity = 1024;
  readonly #pending = new Map<string, Pending>();
  readonly #workers = new Set<string>();
  readonly #refusal: RedisConnection['refusal'];
  readonly #database: number;
  readonly #address: Address;
  readonly #redis: Redis;
  readonly #queue: Queue<string, string>;
  readonly #events: QueueEvents;
  #timer: NodeJS.Timeout | undefined;
  #mismatches = 0;
  #notice: string | undefined;
  #fault: Error | undefined;
  #closed = false;

  constructor(
    { bullmq, redis: connection, database, refusal }: RedisConnection,
    private readonly own: QueueWorker | undefined,
    private readonly options: DispatchOptions,
  ) {
    const { queue } = (this.#address = addressOf(options.name, options.source, database));
    const onError = (error: Error): void => this.#onError(error);
    this.#refusal = refusal;
    this.#database = database;
    this.#redis = connection;
    this.#queue = new bullmq.Queue<string, string>(queue, { connection }).on('error', onError);
    this.#events = new bullmq.QueueEvents(queue, { connection }).on('error', onError);
    this.#events.on('completed', ({ jobId, returnvalue }) =>
      this.#settle(jobId, String(returnvalue)),
    );
    own?.closed.catch((error: Error) => this.#abandon(error));
    this.#pollIn(300);
  }

  readonly run = (job: Job): Promise<Outcome> => {
    if (this.#fault) return Promise.reject(this.#fault);
    const { version } = this.#address;
    const message = toJson({
      protocol: PROTOCOL,
      version,
      timeout: this.options.timeout,
      job,
    } satisfies JobMessage);
    const id = `run-${sha(message)}`;
    return new Promise((resolve, reject) => {
      // A design may ask for the same run twice at once.
      const same = this.#pending.get(id);
      this.#pending.set(id, {
        job,
        message,
        resolve: (outcome) => (same?.resolve(outcome), resolve(outcome)),
        reject: (error) => (same?.reject(error), reject(error)),
      });
      this.#add(id, message).catch((error) => this.#onError(error));
    });
  };

  /** Withdraws the runs that nobody has begun. A resumed sweep collects the others. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    const ids = [...this.#pending.keys()];
    this.#pending.clear();
    const withdraw = async (): Promise<unknown> => {
      const waiting = new Set(await this.#queue.getRanges(['wait'], 0, -1));
      return Promise.all(ids.filter((id) => waiting.has(id)).map((id) => this.#queue.remove(id)));
    };
    await briefly(withdraw().finally(() => renewQueue(this.#redis, this.#queue)));
    await briefly(Promise.all([this.#events.close(), this.#queue.close()]));
    await this.own?.close();
    this.#redis.disconnect();
  }

  async #add(jobId: string, message: string): Promise<void> {
    await this.#queue.add('run', message, { jobId, removeOnComplete: KEEP, removeOnFail: KEEP });
    await renew(this.#redis, this.#queue.toKey(jobId));
  }

  #settle(id: string, answer: string): void {
    const pending = this.#pending.get(id);
    if (!pending) return;
    this.#pending.delete(id);
    this.#queue.remove(id).catch(ignore);
    const { outcome, worker } = readAnswer(answer);
    const unmet = worker && !this.#workers.has(worker) && this.#workers.size < MAX_CHECKED;
    if (unmet && outcome.metrics) {
      const { seed, params } = pending.job;
      this.#workers.add(worker);
      this.options.onWorker(worker, { seed, params, ...outcome });
    }
    pending.resolve(outcome);
  }

  #pollIn(milliseconds: number): void {
    if (this.#closed) return;
    this.#timer = setTimeout(() => {
      Promise.all([
        this.#checkWorkers(),
        renewQueue(this.#redis, this.#queue),
        ...[...this.#pending].map((entry) => this.#check(...entry)),
      ])
        .catch((error) => this.#onError(error))
        .finally(() => this.#pollIn(POLL_MS));
    }, milliseconds);
  }

  async #check(id: string, { message }: Pending): Promise<void> {
    const job = await this.#queue.getJob(id);
    if (!this.#pending.has(id)) return;
    if (!job) await this.#add(id, message);
    else if (job.finishedOn)
      this.#settle(
        id,
        job.returnvalue ?? toJson(failure(`The queue gave up: ${job.failedReason}`)),
      );
    else await renew(this.#redis, this.#queue.toKey(id));
  }

  async #checkWorkers(): Promise<void> {
    const { family, queue, local, version } = this.#address;
    const { name } = this.options;
    const counts = (await this.#redis.pubsub('NUMSUB', family, queue, local)) as number[];
    const [, all, , alike, , fit] = counts;
    if (all > alike) await this.#redis.publish(family, version);
    if (alike > fit) await this.#redis.publish(queue, String(this.#database));
    const cause =
      alike > fit
        ? `another database of Redis than ${this.#database}. Give both ends the same URL.`
        : `a different version of model "${name}" or of Pincer. ` +
          "Start them again with the sweep's files.";
    const unfit = alike > fit ? alike - fit : all - fit;
    this.#mismatches = fit === 0 && all > 0 ? this.#mismatches + 1 : 0;
    if (this.#mismatches >= MAX_MISMATCHES)
      this.#abandon(new PincerError(`Every worker refuses: ${unfit} of ${all} have ${cause}`));
    else if (all > fit) this.#say(`${unfit} of ${all} workers have ${cause}`);
    else if (all === 0)
      this.#say(`No worker has "${name}" yet. Start one: pincer worker MODEL --redis URL`);
  }

  #abandon(error: Error): void {
    this.#fault ??= error;
    for (const { reject } of this.#pending.values()) reject(error);
  }

  /** Stops if Redis refuses for good. The next poll repairs any other error, and a lost connection is reported elsewhere. */
  #onError(error: unknown): void {
    const refusal = this.#refusal(error);
    if (refusal) this.#abandon(refusal);
  }

  #say(notice: string): void {
    if (notice !== this.#notice && !this.#closed) this.options.onNotice(notice);
    this.#notice = notice;
  }
}
