import type { Observable, Subscriber } from 'rxjs';
import type { LiveTable } from '../../world/turn/live-table.js';
import { context, type Driver } from './context.js';
import type { Gate } from './flow.js';
import { Plan } from './plan.js';
import type { StepPort } from './port.js';
import type { Step } from './step.js';
import { startsWith, StepSubscriber, type SegmentOwner } from './step-subscriber.js';
import { tapOperators } from './taps.js';
import { fireDue, Timers } from './timers.js';

const NONE: readonly never[] = [];

/** Steps that another subscriber can share, and what feeds them. */
interface Shareable {
  readonly upstream: Observable<unknown>;
  readonly segment: StepSubscriber;
  /** Whether `upstream` comes from the ticks, so that a later subscriber would get the same values. */
  hot: boolean;
}

/**
 * One agent's subscription to a chain that has operators other than Pincer's own. A population's
 * subscriptions outgrow the processor's cache, so a turn touches as few objects as it can.
 */
export class AgentSubscription implements SegmentOwner {
  private queue: Timers | undefined = undefined;
  /** The first subscriber to the agent's ticks. The rest, which are rare, are in `others`. */
  private root: Subscriber<unknown> | undefined = undefined;
  private others: readonly Subscriber<unknown>[] = NONE;
  private timed: readonly StepPort[] = NONE;
  private polled: readonly StepPort[] = NONE;
  private end: StepSubscriber | undefined = undefined;
  private ports: readonly StepPort[] = NONE;
  private shareable: readonly Shareable[] = NONE;
  /** Counts the subscriptions to the ticks. If subscribing to a stream raises it, that stream comes from the ticks. */
  private tickSubscriptions = 0;
  private phase: 'starting' | 'running' | 'closed' = 'starting';

  constructor(
    readonly driver: Driver,
    readonly gate: Gate | undefined,
    private readonly id: number,
  ) {}

  get timers(): Timers {
    const { timers, timeline } = this.driver;
    return this.phase === 'closed' ? timers : (this.queue ??= new Timers(timeline));
  }

  /** Fires the due timers, takes in events and answers, and then sends the tick down the chain. */
  takeTurn(chain: () => Observable<unknown>, source: object, tick: number): void {
    context.subscription = this;
    if (!this.end) this.subscribe(chain());
    if (context.trace !== undefined && this.root) tapOperators([this.root, ...this.others], source);
    this.fireTimers();
    const { polled } = this;
    for (let i = 0; i < polled.length && isActive(); i++) polled[i].poll();
    const { root, others } = this;
    if (root !== undefined && isActive()) root.next(tick);
    for (let i = 0; i < others.length && isActive(); i++) others[i].next(tick);
    this.leave();
  }

  leave(): void {
    this.fireTimers();
    context.subscription = undefined;
    this.driver.checkFailure();
  }

  connect(
    upstream: Observable<unknown> | undefined,
    steps: readonly Step[],
    subscriber: Subscriber<unknown>,
  ): void {
    if (steps.length === 0) return this.feed(upstream, subscriber);
    const existing = this.runningAlready(upstream, steps[0]);
    const segment = existing ?? new StepSubscriber(this, steps, subscriber).start();
    existing?.branch(steps, subscriber);
    subscriber.add(() => segment.open || segment.unsubscribe());
    if (existing) return;
    const { tickSubscriptions } = this;
    if (context.visiting || segment.takes(0)) this.feed(upstream, segment);
    if (!upstream || (this.phase !== 'starting' && this.tickSubscriptions === tickSubscriptions))
      return;
    const kept = this.shareable.filter(({ segment }) => !segment.closed);
    this.shareable = [
      ...kept,
      { upstream, segment, hot: this.tickSubscriptions > tickSubscriptions },
    ];
  }

  adopt(ports: readonly StepPort[]): void {
    for (const port of ports.filter(Boolean)) {
      const { slot } = port;
      const others = this.ports.filter((other) => other.slot !== slot);
      // An operator that is subscribed to again, as by `repeat`, starts over.
      if (others.length < this.ports.length) slot.reset(slot.table.rowOf(this.id));
      this.ports = [...others, port].sort((a, b) => a.slot.place - b.slot.place);
    }
    this.timed = this.ports.filter(({ transducer }) => transducer.wake);
    this.polled = this.ports.filter(({ transducer }) => transducer.poll);
  }

  /** Unsubscribes. A timer that outlives that is shared with other agents, and passes to the world. */
  close(): void {
    const { end, queue } = this;
    this.phase = 'closed';
    end?.unsubscribe();
    for (const timer of queue?.all() ?? NONE) {
      queue?.remove(timer);
      this.driver.timers.add(timer);
    }
  }

  private fireTimers(): void {
    const { queue, timed } = this;
    if (queue !== undefined || timed.length > 0)
      fireDue(this.driver.timeline, timed, queue, isActive);
  }

  /** The segment that already runs `step` on the same values, so that a fork need not run it again. */
  private runningAlready(
    upstream: Observable<unknown> | undefined,
    step: Step,
  ): StepSubscriber | undefined {
    const shared = this.shareable.find(
      (it) =>
        it.upstream === upstream &&
        (it.hot || this.phase === 'starting') &&
        startsWith(it.segment, step),
    );
    const existing = upstream
      ? shared?.segment
      : [this.root, ...this.others].find((root) => startsWith(root, step));
    if (existing && shared?.hot !== false) this.tickSubscriptions++;
    return existing;
  }

  private subscribe(chain: Observable<unknown>): void {
    const { upstream, steps } = chain instanceof Plan ? chain : { upstream: chain, steps: [] };
    this.end = new StepSubscriber(this, steps, undefined).start();
    if (this.end.takes(0)) this.feed(upstream, this.end);
    this.phase = 'running';
  }

  private feed(upstream: Observable<unknown> | undefined, subscriber: Subscriber<unknown>): void {
    if (upstream) return void upstream.subscribe(subscriber);
    this.tickSubscriptions++;
    if (!this.root) this.root = subscriber;
    else this.others = [...this.others.filter(({ closed }) => !closed), subscriber];
  }
}

/** Whether the agent whose turn it is lives, and the run has not failed. */
function isActive(): boolean {
  const { runtime, failure } = context.driver as Driver;
  const table = runtime.turn.actor as LiveTable;
  return failure === undefined && table.dead[table.actorRow] === 0;
}
