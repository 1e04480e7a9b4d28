import { Piscina } from 'piscina';
import { fail, messageOf, whole } from '../../../base/errors.js';
import { immutable } from '../../../base/plain.js';
import { changedFile, type DataDigests } from '../../../node/data-digest.js';
import { Model } from '../../../streams/run/model.js';
import { failure } from '../job/execute.js';
import type { Job, ModelOutline, Outcome } from '../job/job.js';
import type { ModelSource } from './source.js';
import type { Loaded, ThreadTask } from './thread.js';

/** The seconds that a run may take, unless the sweep says otherwise. */
export const DEFAULT_TIMEOUT = 600;
/** The longest timeout, in seconds, that a timer can hold. */
export const MAX_TIMEOUT = 2_000_000;
const MAX_WORKERS = 1024;
/** However short a run's timeout, a thread has this many seconds to start. */
const MIN_LOAD_TIMEOUT = 10;

/**
 * Threads that run the given models. One that hangs or dies is replaced, and takes one run with it.
 * A model's code runs nowhere else, so every part of it is under a timeout, in seconds.
 */
export class Pool {
  readonly #all: PoolThread[];
  /** Taken in turn, so that no thread makes a second run while another has made none. */
  readonly #idle: PoolThread[];
  readonly #waiting: ((member: PoolThread) => void)[] = [];
  /** The thread that is asked about the models, which leaves the unused ones as they are. */
  #latest: PoolThread;

  constructor(
    sources: readonly ModelSource[],
    size: number,
    private readonly timeout = DEFAULT_TIMEOUT,
  ) {
    whole(size, 'The number of workers', 1, MAX_WORKERS);
    const loadTimeout = Math.max(timeout, MIN_LOAD_TIMEOUT);
    let first = sources[0].data;
    const checkData = (data?: DataDigests): void => {
      const edited = changedFile((first ??= data), data);
      if (edited) fail(`${edited} has been edited since the start. Put it back, or start afresh.`);
    };
    this.#all = Array.from({ length: size }, () => new PoolThread(sources, loadTimeout, checkData));
    this.#idle = [...this.#all];
    this.#latest = this.#all[0];
  }

  /** A stand-in for each model, which has its name and parameters but cannot be built. */
  async models(): Promise<Model[]> {
    const { models } = await this.#latest.start();
    const build = (): never => fail("A sweep's model is built in its threads.");
    return models.map(({ name, params }) => new Model(name, immutable(params), build));
  }

  /** The data files that the models declare. */
  async data(): Promise<DataDigests | undefined> {
    return (await this.#latest.start()).data;
  }

  /** Absent if the model throws, hangs or ends its thread while it is built. */
  async outline(job: Job): Promise<ModelOutline | undefined> {
    const found = await this.#latest.call<ModelOutline>(
      'outlineOf',
      { model: 0, job },
      this.timeout,
    );
    return found && 'ends' in found ? found : undefined;
  }

  /** `model` is an index into the sources. */
  async run(job: Job, model = 0, timeout = this.timeout): Promise<Outcome> {
    const member =
      this.#idle.shift() ?? (await new Promise<PoolThread>((take) => this.#waiting.push(take)));
    try {
      return await member.call<Outcome>('run', { model, job }, timeout);
    } finally {
      this.#latest = member;
      const next = this.#waiting.shift();
      if (next) next(member);
      else this.#idle.push(member);
    }
  }

  /** Starts every thread now, and not when it is first needed. */
  async warm(): Promise<void> {
    await Promise.all(this.#all.map((member) => member.start()));
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((member) => member.close()));
  }
}

type Ready = Extract<Loaded, { models: unknown }> & { thread: Piscina };

/** One thread. With a pool to itself, a run's clock starts only when the thread is ready for it. */
class PoolThread {
  #thread: Piscina | undefined;
  #ready: Promise<Ready> | undefined;
  #started: Promise<unknown> | undefined;
  #closed = false;

  constructor(
    private readonly sources: readonly ModelSource[],
    private readonly loadTimeout: number,
    private readonly checkData: (data?: DataDigests) => void,
  ) {}

  /** What a function of `thread.ts` returns, or else the outcome of a run that lost its thread. */
  async call<T>(name: string, task: ThreadTask, timeout: number): Promise<T | Outcome> {
    return this.#ask<T>((await this.start()).thread, name, task, timeout);
  }

  start(): Promise<Ready> {
    return (this.#ready ??= this.#spawn());
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.#stop();
  }

  async #spawn(): Promise<Ready> {
    if (this.#closed) fail('The pool is closed.');
    const thread = (this.#thread = new Piscina({
      filename: new URL('thread.js', import.meta.url).href,
      name: 'run',
      minThreads: 1,
      maxThreads: 1,
      workerData: this.sources,
      recordTiming: false,
      // A parent's own flags, such as --input-type, can keep a thread from starting.
      execArgv: [],
    }));
    // An error between two runs belongs to neither. The next run gets a new thread.
    thread.on('error', () => void (this.#thread === thread && this.#stop()));
    this.#started = thread.run(null, { name: 'started' }).catch(() => undefined);
    const loaded = await this.#ask<Loaded>(thread, 'load', null, this.loadTimeout);
    if ('status' in loaded)
      fail(
        `Could not load ${this.sources.map(({ reference }) => reference).join(' and ')}. ` +
          `${loaded.error} Check the code outside its functions` +
          (loaded.status === 'timed-out' ? ', or raise --timeout.' : '.'),
      );
    if ('error' in loaded) throw Object.assign(new Error(), loaded.error);
    this.checkData(loaded.data);
    return { ...loaded, thread };
  }

  async #ask<T>(
    thread: Piscina,
    name: string,
    task: ThreadTask | null,
    timeout: number,
  ): Promise<T | Outcome> {
    let late = false;
    const timer = setTimeout(() => ((late = true), void this.#stop()), timeout * 1000);
    try {
      return (await thread.run(task, { name })) as T;
    } catch (error) {
      if (this.#closed) throw error;
      await this.#stop();
      if (late) return { status: 'timed-out', error: `It had not ended after ${timeout} s.` };
      return failure(`Its thread died: ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }

  async #stop(): Promise<void> {
    const thread = this.#thread;
    this.#thread = this.#ready = undefined;
    // Node 20 aborts the whole process if a thread is ended while require() links an ES module,
    // which is how Piscina loads thread.js.
    await this.#started;
    await thread?.destroy();
  }
}
