import type { Observable, Subscriber } from 'rxjs';
import type { Runtime } from '../../world/runtime.js';
import type { AgentHandle } from '../../world/turn/handle.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import type { Step } from './step.js';
import type { Timeline } from './timeline.js';
import type { Timers } from './timers.js';
import type { Trace } from './trace.js';

/** What a chain needs of the engine that runs it. */
export interface Driver {
  readonly runtime: Runtime;
  readonly timeline: Timeline;
  /** The world's own timers. */
  readonly timers: Timers;
  /** What `share` has worked out for each channel. It is cleared when a stage or a phase begins. */
  readonly channels: Map<string, object>;
  readonly failure: Error | undefined;
  /** Whether a chain holds state that the snapshots lack. */
  hiddenState: boolean;
  /** Starts an agent's turn. */
  open(table: LiveTable, row: number): AgentHandle;
  /** Tells an agent an event once this stage has ended. Returns whether the agent lives. */
  tell(id: number, type: string, data: unknown): boolean;
  /** Records an error that must not travel through RxJS, where an operator could swallow it. */
  report(cause: unknown): void;
  checkFailure(): void;
}

/** What RxJS's operators need of the agent's subscription that they run in. */
export interface ChainSubscription {
  readonly driver: Driver;
  readonly timers: Timers;
  /** Subscribes to `steps`, which are fed by `upstream`, or without it by the agent's ticks. */
  connect(
    upstream: Observable<unknown> | undefined,
    steps: readonly Step[],
    subscriber: Subscriber<unknown>,
  ): void;
}

/** What the stream machinery is doing now. A run sets it for the length of a tick. */
class Context {
  driver: Driver | undefined = undefined;
  /** The agent's subscription whose operators are running, outside any callback of a step. */
  subscription: ChainSubscription | undefined = undefined;
  /** Whether that subscription was entered from elsewhere, as through a Subject, and not by its turn. */
  visiting = false;
  /** Whether a stream that was subscribed outside the run is being fed. It keeps real time. */
  outside = false;
  /** The timers of those who watch a run, while they are subscribing or being told of a snapshot. */
  watching: Timers | undefined = undefined;
  /** Set while an agent that someone is inspecting takes its turn. */
  trace: Trace | undefined = undefined;
}

export const context = new Context();

/** Calls `work` with some of the context changed. */
export function inContext<T>(changes: Partial<Context>, work: () => T): T {
  const { driver, subscription, visiting, outside, watching, trace } = context;
  Object.assign(context, changes);
  try {
    return work();
  } finally {
    Object.assign(context, { driver, subscription, visiting, outside, watching, trace });
  }
}
