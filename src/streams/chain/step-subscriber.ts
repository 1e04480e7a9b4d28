import { Subscriber } from 'rxjs';
import { PincerError } from '../../base/errors.js';
import { plain, refusePromise } from '../../base/plain.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import { context, type ChainSubscription } from './context.js';
import { flowOn, type Gate, type Segment } from './flow.js';
import { own } from './ownership.js';
import { noneFinished, portsOf, type StepPort } from './port.js';
import type { Step } from './step.js';
import { Timer } from './timers.js';
import { COMPLETION, Ending } from './transducer.js';

/** What a segment needs of the subscription that it is part of. */
export interface SegmentOwner extends ChainSubscription {
  readonly gate: Gate | undefined;
  /** Lets these ports' timers fire, and their events in. */
  adopt(ports: readonly StepPort[]): void;
  /** Ends a part of the agent's turn. */
  leave(): void;
}

const NO_PORTS: readonly StepPort[] = [];

/** Runs some steps of one agent's chain on each value. The last in a chain has nobody to pass them to. */
export class StepSubscriber extends Subscriber<unknown> implements Segment {
  readonly gate: Gate | undefined;
  ports = NO_PORTS;
  private finishers = NO_PORTS;
  /** Whether its ending has gone to its target. */
  private ended = false;
  /** The subscriber that took over its later steps when it was split for a fork. */
  private remainder: StepSubscriber | undefined = undefined;

  constructor(
    private readonly owner: SegmentOwner,
    public steps: readonly Step[],
    public target: Subscriber<unknown> | undefined,
    ports?: readonly StepPort[],
  ) {
    super();
    this.gate = owner.gate;
    own(this, owner);
    if (ports) this.keep(ports);
    else if (steps.some(({ transducer }) => transducer)) {
      this.keep(portsOf(this, owner.driver.timeline));
      owner.adopt(this.ports);
    }
  }

  /** Whether anything still listens to it. */
  get open(): boolean {
    const { target } = this;
    return !this.ended && (target === undefined || isOpen(target));
  }

  /** Fires the timers that are due on subscription, from the last step up, as RxJS would set them. */
  start(): this {
    for (const port of context.visiting ? [] : this.ports.toReversed())
      if (port?.slot.timer && port.due === -Infinity && port.isDue) port.fire();
    return this;
  }

  takes(from: number): boolean {
    return this.open && noneFinished(this.finishers, from);
  }

  pass(value: unknown): void {
    if (this.target === undefined) return;
    context.subscription = this.owner;
    this.target.next(value);
    context.subscription = undefined;
  }

  detach(): void {
    this.unsubscribe();
  }

  close({ failed, error }: Ending): void {
    const { target, owner } = this;
    this.ended = true;
    context.subscription = owner;
    if (!failed) target?.complete();
    else if (target) target.error(error);
    else owner.driver.report(error);
    context.subscription = undefined;
  }

  resume(step: Step, after: boolean, value: unknown): void {
    const at = this.steps.indexOf(step);
    if (at < 0) return this.remainder?.resume(step, after, value);
    this.run(at + +after, value);
    this.owner.leave();
  }

  /** Gives `subscriber` the values of `steps`, of which those that it has too run only once. */
  branch(steps: readonly Step[], subscriber: Subscriber<unknown>): void {
    let shared = 0;
    while (shared < steps.length && steps[shared] === this.steps[shared]) shared++;
    if (shared < this.steps.length) this.split(shared);
    if (!(this.target instanceof Fork))
      this.target = own(new Fork(this.target as Subscriber<unknown>), this.owner);
    const fork = this.target as Fork;
    const rest = steps.slice(shared);
    const existing = fork.branches.find((branch) => startsWith(branch, rest[0]));
    if (existing) existing.branch(rest, subscriber);
    else
      fork.join(
        rest.length > 0 ? new StepSubscriber(this.owner, rest, subscriber).start() : subscriber,
      );
  }

  /** Runs its steps from `from`. A callback sees the same context here as in a fused chain. */
  run(from: number, input: unknown): void {
    const { driver } = this.owner;
    context.subscription = undefined;
    try {
      refusePromise(input);
      if (!driver.failure) flowOn(this, from, driver.runtime.turn.actor as LiveTable, input);
    } catch (error) {
      // No operator may catch a callback's error.
      driver.report(error);
    }
    context.subscription = this.owner;
  }

  protected override _next(value: unknown): void {
    const { owner } = this;
    if (context.subscription === owner && !context.visiting) this.run(0, value);
    else if (context.driver === owner.driver && !context.outside) this.runInTurn(plain(value));
    else owner.driver.report(new PincerError(OUTSIDE));
  }

  protected override _error(error: unknown): void {
    if (this.target || context.subscription === this.owner) this.end(new Ending(true, error));
    else this.owner.driver.report(error);
  }

  protected override _complete(): void {
    this.end(COMPLETION);
  }

  private end(ending: Ending): void {
    if (context.subscription === this.owner && !context.visiting) this.run(0, ending);
    else this.runInTurn(ending);
    this.unsubscribe();
  }

  /** Keeps what another part of the run has sent until the agent's next turn. */
  private runInTurn(input: unknown): void {
    new Timer(this.owner.timers, () => this.run(0, input)).schedule();
  }

  private split(at: number): void {
    const { owner, steps, target, ports, remainder } = this;
    this.target = this.remainder = new StepSubscriber(
      owner,
      steps.slice(at),
      target,
      ports.slice(at),
    );
    this.remainder.remainder = remainder;
    this.steps = steps.slice(0, at);
    this.keep(ports.slice(0, at));
  }

  private keep(ports: readonly StepPort[]): void {
    this.ports = ports;
    this.finishers = ports.filter((port) => port?.transducer.finished);
    ports.forEach((port, index) => port && Object.assign(port, { segment: this, index }));
  }
}

/** Whether `subscriber` runs `step` first, and can share it. */
export const startsWith = (subscriber: unknown, step: Step): subscriber is StepSubscriber =>
  subscriber instanceof StepSubscriber &&
  !subscriber.closed &&
  subscriber.open &&
  subscriber.steps[0] === step;

const isOpen = (subscriber: Subscriber<unknown>): boolean =>
  subscriber instanceof Fork ? subscriber.branches.some(isTaking) : !subscriber.closed;

const isTaking = (branch: Subscriber<unknown>): boolean =>
  !branch.closed && (!(branch instanceof StepSubscriber) || branch.open);

/** Where a chain divides. Each value goes down each branch in turn. */
export class Fork extends Subscriber<unknown> {
  branches: readonly Subscriber<unknown>[];

  constructor(first: Subscriber<unknown>) {
    super();
    this.branches = [first];
  }

  join(branch: Subscriber<unknown>): void {
    this.branches = [...this.branches.filter(isTaking), branch];
  }

  protected override _next(value: unknown): void {
    for (const branch of this.branches) branch.next(value);
  }

  protected override _error(error: unknown): void {
    for (const branch of this.branches) branch.error(error);
  }

  protected override _complete(): void {
    for (const branch of this.branches) branch.complete();
  }
}

const OUTSIDE =
  "A value reached an agent's chain from outside the run, through a real timer or a Subject. " +
  "Tell the agent an event with run.tell(), or wait for a promise with the chain's ask().";
