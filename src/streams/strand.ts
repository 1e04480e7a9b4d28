import {
  Subscription,
  type Observable,
  type OperatorFunction,
  type Subscriber,
  type TeardownLogic,
} from 'rxjs';
import { PincerError } from '../world/errors.js';
import { plain } from '../world/plain.js';
import type { Table } from '../world/table.js';
import { turn } from '../world/turn.js';
import type { Barrier, Sink } from './barrier.js';
import { Timers } from './clock.js';
import { context } from './context.js';
import type { Engine } from './engine.js';
import { flow, Plan, STOPPED, type Step } from './plan.js';

/** One agent's subscription to a chain that has operators other than Pincer's own. */
export class Strand {
  readonly #timers = new Timers();
  readonly #subscription = new Subscription();
  /** The plans that start from the agent's ticks. */
  #roots: Link[] = [];
  #lastTurn = 0;
  #chain: OperatorFunction<number, unknown> | undefined;

  constructor(
    readonly engine: Engine,
    chain: OperatorFunction<number, unknown>,
    readonly barrier: Barrier | undefined,
  ) {
    this.#chain = chain;
  }

  /** Whether the agent lives and the run has not failed. Meaningful during its turn. */
  readonly active = (): boolean => {
    const { store, failure } = this.engine;
    return !failure && (store.actor as Table).dead[store.actorRow] === 0;
  };

  /** Fires the due timers, and then sends the tick down the chain. */
  takeTurn(tick: number): void {
    this.enter();
    if (this.#chain) this.#subscribe(this.#chain);
    else if (tick > this.#lastTurn + 1) this.#timers.catchUp(tick, this.active);
    this.#lastTurn = tick;
    this.#timers.fire(tick, this.active);
    const roots = this.#roots;
    for (let i = 0; i < roots.length; i++) roots[i].run(roots[i].steps, 0, tick);
    this.leave();
  }

  enter(): void {
    context.strand = this;
    context.timers = this.#timers;
  }

  leave(): void {
    this.#timers.fire(this.engine.store.tick, this.active);
    context.strand = undefined;
    context.timers = this.engine.timers;
    this.engine.checkFailure();
  }

  connect(
    upstream: Observable<unknown> | undefined,
    steps: readonly Step[],
    subscriber: Subscriber<never>,
  ): TeardownLogic {
    const link = new Link(this, steps, subscriber);
    if (upstream)
      return upstream.subscribe({
        next: (value) => link.receive(value),
        error: (error: unknown) => subscriber.error(error),
        complete: () => link.complete(),
      });
    this.#roots = [...this.#roots, link];
    return () => (this.#roots = this.#roots.filter((root) => root !== link));
  }

  close(): void {
    this.#subscription.unsubscribe();
  }

  #subscribe(chain: OperatorFunction<number, unknown>): void {
    this.#chain = undefined;
    const error = (cause: unknown): void => this.engine.report(cause);
    this.#subscription.add(chain(new Plan(undefined, [])).subscribe({ error }));
  }
}

/** One subscription to a plan. */
class Link implements Sink {
  #held = 0;
  #completed = false;

  constructor(
    private readonly strand: Strand,
    readonly steps: readonly Step[],
    private readonly subscriber: Subscriber<unknown>,
  ) {}

  receive(value: unknown): void {
    if (context.strand === this.strand) this.run(this.steps, 0, value);
    else
      this.strand.engine.report(
        new PincerError(
          "A value reached an agent's chain outside its turn, from a promise, a real timer or a " +
            'shared Subject. Send outside input with run.send(), and talk to others with share().',
        ),
      );
  }

  run(steps: readonly Step[], from: number, input: unknown): void {
    const { strand, subscriber } = this;
    if (subscriber.closed || !strand.active()) return;
    const { engine } = strand;
    let value: unknown = STOPPED;
    // A callback sees the same context here as in a fused chain, and no operator can catch its error.
    context.strand = undefined;
    context.timers = engine.timers;
    try {
      const self = (engine.store.actor as Table).kind.selves.of(turn.self);
      value = flow(steps, from, self, plain(input), strand.barrier, this);
    } catch (error) {
      engine.report(error);
    }
    strand.enter();
    if (value !== STOPPED) subscriber.next(value);
  }

  hold(): void {
    this.#held++;
  }

  resume(steps: readonly Step[], from: number, value: unknown): void {
    this.strand.enter();
    this.run(steps, from, value);
    if (--this.#held === 0 && this.#completed) this.subscriber.complete();
    this.strand.leave();
  }

  complete(): void {
    this.#completed = true;
    if (this.#held === 0) this.subscriber.complete();
  }
}
