import { map, Observable } from 'rxjs';
import { fail, show, whole } from '../../base/errors.js';
import { immutable, truth } from '../../base/plain.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { WorldEvent } from '../../world/storage/store.js';
import type { Trace } from '../chain/trace.js';
import { idOf, isEventType } from '../operators/events.js';
import type { DataOf, EventType, Listener } from '../operators/events.js';
import type { Checkpoint } from './checkpoint-format.js';
import { Engine, type SimulationError } from './engine.js';
import { Inbox, type Command, type Refusal } from './inbox.js';
import { Inspectors } from './inspectors.js';
import { snapshotsOf } from './iterator.js';
import { Model, type Commands, type Payload } from './model.js';
import { ownCommands, TELL } from './own-commands.js';
import { Pacer, type PlayOptions } from './pacer.js';
import { QuestionDispatcher, UNANSWERED } from './questions.js';
import { readRunOptions, type RunOptions } from './run-options.js';
import { freshSeed, seedOf } from './seeds.js';
import { throwOnce } from './throw-once.js';
import { Watchers } from './watchers.js';

/**
 * Sets up a run of `model`. It stands at tick 0 until `step`, `finish` or `play` moves it.
 *
 * @example run(flocking, { seed: 7 }).finish().metrics
 */
export function run<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  options: RunOptions<NoInfer<P>> = {},
): Run<P, M, C> {
  return new Run(model, options);
}

/** One execution of a model, from a seed. Step it, play it, send it commands, and watch its streams. */
export class Run<
  P = Record<string, unknown>,
  M extends string = string,
  C extends Commands = Commands,
> {
  /** The seed, as text. With the parameters and commands, it repeats the run. */
  readonly seed: string;
  /** The value of every parameter. */
  readonly params: Readonly<P>;
  /** What the model built from them, with its defaults filled in. */
  readonly definition: ReturnType<Model<P, M, C>['build']>;
  /** @internal */
  readonly engine: Engine;
  /** @internal */
  readonly inbox: Inbox;
  /** @internal */
  readonly pacer: Pacer;
  /** @internal */
  readonly questions: QuestionDispatcher;
  /** @internal The first snapshot, if the model's own set-up did not make it. A replay starts there. */
  origin: Snapshot | undefined;
  /** @internal Whether timers were set before `origin`, which a replay from there would lack. */
  readonly timersAtOrigin: boolean;
  /** @internal The snapshot before the latest. A checkpoint keeps it, to make the last tick again. */
  previous: Snapshot | undefined;
  /** @internal The checkpoint that `resume` made this run from. A recording looks there for its place. */
  resumedFrom: Checkpoint | undefined;
  /** @internal Those that write this run to files. A checkpoint file keeps the position of each. */
  readonly recorders: { position(): object | undefined }[] = [];
  readonly #watchers: Watchers;
  readonly #inspectors: Inspectors;
  readonly #limit: number;
  #snapshot: Snapshot;
  #done = false;
  #busy = false;

  constructor(
    /** The model that is run. */
    readonly model: Model<P, M, C>,
    options: RunOptions<P>,
  ) {
    if (!(model instanceof Model)) fail(`Expected a model, made with model(), not ${show(model)}.`);
    const { from, edit, commands, ticks } = readRunOptions(options);
    this.#limit = ticks;
    this.seed = seedOf(options.seed ?? from?.seed ?? freshSeed());
    this.params = model.resolve(options.params);
    this.definition = model.build(this.params, from?.firstSeed ?? this.seed);
    this.engine = new Engine(this.definition, this.seed);
    this.inbox = new Inbox(this.definition.commands ?? {}, ownCommands(this.engine));
    this.inbox.replay(commands, from?.tick ?? 0);
    this.pacer = new Pacer(this.definition.step, () => this.#tick(this.pacer.playing));
    this.#watchers = new Watchers(this.definition.step);
    this.#inspectors = new Inspectors(this.engine.traces, this.#watchers.snapshots);
    this.engine.onLateFailure = (error) => this.#end(error);
    this.#snapshot = this.engine.start(from, edit);
    this.origin = (from ?? edit) && this.#snapshot;
    this.timersAtOrigin = !!this.origin && this.engine.timers.all().length > 0;
    this.questions = new QuestionDispatcher(this.engine.slots, this.inbox, commands);
    this.#announce();
  }

  /** The latest snapshot. After a failure, the last good one. */
  get snapshot(): Snapshot {
    return this.#snapshot;
  }

  /** Whether it has reached its end, been stopped, or failed. */
  get done(): boolean {
    return this.#done;
  }

  /** What ended the run, if it failed. */
  get error(): SimulationError | undefined {
    return this.engine.failure;
  }

  /** The model's metrics for the latest snapshot. */
  get metrics(): Record<M, number> {
    return this.measure(this.#snapshot);
  }

  /** The commands carried out so far. With the seed and parameters, they replay the run. */
  get commands(): readonly Command[] {
    return [...this.inbox.log, ...this.questions.unanswered];
  }

  /** The latest snapshot, and then each new one. Subscribing does not move the run. */
  get world$(): Observable<Snapshot> {
    const snapshots = new Observable<Snapshot>((subscriber) => {
      const first = this.#snapshot;
      const busy = this.#busy;
      this.#busy = true;
      subscriber.next(first);
      this.#busy = busy;
      return this.#watchers.snapshots.subscribe(subscriber);
    });
    return this.#watchers.stream(snapshots);
  }

  /** What `world.emit` reports. `filter(hit.is)` picks one declared type, with its data's type. */
  get event$(): Observable<WorldEvent> {
    return this.#watchers.eventsOf(this.world$);
  }

  /** The model's metrics for each snapshot of `world$`. */
  get metrics$(): Observable<Record<M, number>> {
    return this.world$.pipe(map((snapshot) => this.measure(snapshot)));
  }

  /** The commands that were refused, each with its reason. While nobody subscribes, a refusal is thrown. */
  get refusal$(): Observable<Refusal> {
    return this.inbox.refusals.asObservable();
  }

  /** Whether it is keeping real time, between `play` and `pause`. */
  get playing(): boolean {
    return this.pacer.playing;
  }

  /** Simulated seconds to a real one, while playing. */
  get speed(): number {
    return this.pacer.speed;
  }

  set speed(speed: number) {
    this.pacer.speed = speed;
  }

  /** The model's metrics for any snapshot of this run. */
  measure(snapshot: Snapshot): Record<M, number> {
    const metrics = (this.definition.metrics ?? {}) as Record<M, (snapshot: Snapshot) => number>;
    const values = {} as Record<M, number>;
    for (const name in metrics) values[name] = metrics[name](snapshot);
    return values;
  }

  /** Makes `ticks` more ticks, or fewer if the run ends, and returns the latest snapshot. */
  step(ticks = 1): Snapshot {
    whole(ticks, 'The number of ticks');
    this.engine.checkFailure();
    for (let i = 1; i <= ticks && this.#tick(false); i++)
      if (i < ticks && this.questions.pending) fail(UNANSWERED);
    return this.#snapshot;
  }

  /** Runs flat out to the end. */
  finish(): this {
    this.#checkEnds();
    this.step(Infinity);
    return this;
  }

  /** Runs to the end, and waits after each tick for the answers to its questions. */
  async finishAsync(): Promise<this> {
    this.#checkEnds();
    if (!this.questions.possible) return this.finish();
    while (!this.#done) await this.answered().then(() => this.step());
    return this;
  }

  /** Resolves once each question so far has its answer or rejection, which the next tick brings in. */
  answered(): Promise<void> {
    return this.questions.settled();
  }

  /** Keeps real time, until `pause` or the end. A failure then reaches `world$` and `error`. */
  play(options: PlayOptions = {}): this {
    if (!this.#done) this.pacer.play(options);
    return this;
  }

  /** Stops keeping real time. The run can still be stepped, or played again. */
  pause(): void {
    this.pacer.pause();
  }

  /** Ends the run, completes its streams, and unsubscribes every agent's chain. */
  stop(): void {
    this.#end();
  }

  /** Queues one of the model's commands for the next tick. */
  send<Name extends keyof C & string>(
    name: Name,
    ...payload: string extends Name ? [unknown?] : Payload<C[Name]>
  ): void {
    this.inbox.send({ tick: this.#nextTick(name), name, payload: payload[0] });
    this.inbox.reportRefusals();
  }

  /** Tells an agent an event, as a command for the next tick. */
  tell<T>(listener: Listener, event: EventType<T>, ...[data]: DataOf<NoInfer<T>>): void {
    if (!isEventType(event))
      fail(`tell() takes an agent, and then a type made with event(), not ${show(event)}.`);
    const payload = { id: idOf(listener, event.type), type: event.type, data };
    this.inbox.queue(immutable({ tick: this.#nextTick(event.type), name: TELL, payload }));
  }

  /** What an agent sensed, decided and did, and why, for each tick in which it takes a turn. */
  inspect(id: number): Observable<Trace> {
    return this.#inspectors.follow(id);
  }

  /** Each snapshot in turn. The run waits for the loop's body, and for each tick's answers. */
  [Symbol.asyncIterator](): AsyncIterableIterator<Snapshot> {
    return snapshotsOf(this);
  }

  #tick(quietly: boolean): boolean {
    if (this.#done) return false;
    if (this.#busy)
      fail(
        'A run cannot be stepped from inside its own tick or subscribers. Send a command instead.',
      );
    const last = this.#snapshot;
    this.#busy = true;
    try {
      this.#snapshot = this.inbox.deliver(last.tick + 1, (edits) => this.engine.tick(last, edits));
      this.previous = last;
      if (this.inbox.refusals.observed) this.inbox.reportRefusals();
      this.#announce();
    } catch (error) {
      const heard = this.#watchers.snapshots.observed;
      this.engine.report(error);
      if (quietly && heard) this.#end(this.error);
      else throwOnce(this.error as SimulationError, () => this.#end(this.error));
    } finally {
      this.#busy = false;
    }
    this.inbox.reportRefusals();
    return !this.#done;
  }

  /** Tells the watchers and the deciders outside of the latest snapshot, and then asks whether it is the last. */
  #announce(): void {
    const snapshot = this.#snapshot;
    if (this.questions.possible) this.questions.update(snapshot.tick);
    this.#watchers.next(snapshot);
    if (snapshot.tick >= this.#limit || truth(this.definition.until?.(snapshot))) this.#end();
  }

  #checkEnds(): void {
    if (this.#limit === Infinity && !this.definition.until && !this.#watchers.snapshots.observed)
      fail(`Model "${this.model.name}" has no end. Give it until, or give the run { ticks }.`);
  }

  #nextTick(what: string): number {
    if (this.#done)
      fail(`The run has ended, so it cannot carry out "${what}". Ask run.done first.`);
    return this.engine.runtime.store.tick + 1;
  }

  #end(error?: SimulationError): void {
    if (this.#done) return;
    this.#done = true;
    this.pacer.pause();
    this.engine.dispose();
    this.inbox.refusals.complete();
    this.questions.close();
    this.#watchers.end(error);
  }
}
