import type { AgentHandle } from '../../world/turn/handle.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import type { Driver } from './context.js';
import { flow, flowOn, type Gate, type Segment } from './flow.js';
import { noneFinished, portsOf, type StepPort } from './port.js';
import type { Step } from './step.js';
import { fireDue, firstDue } from './timers.js';
import type { Ending } from './transducer.js';

/** A chain that is all Pincer's own steps. One serves every agent, since its state is in their rows. */
export class FusedChain implements Segment {
  readonly ports: readonly StepPort[];
  /** Whether a turn is more than the tick going down the steps. */
  private readonly eventful: boolean;
  private readonly timed: readonly StepPort[];
  private readonly polled: readonly StepPort[];
  private readonly finishers: readonly StepPort[];
  private readonly alive = (): boolean => {
    const table = this.driver.runtime.turn.actor as LiveTable;
    return table.dead[table.actorRow] === 0;
  };

  constructor(
    private readonly driver: Driver,
    readonly steps: readonly Step[],
    readonly gate: Gate | undefined,
  ) {
    this.ports = portsOf(this, driver.timeline);
    this.timed = this.ports.filter((port) => port?.transducer.wake);
    this.polled = this.ports.filter((port) => port?.transducer.poll);
    this.finishers = this.ports.filter((port) => port?.transducer.finished);
    this.eventful = this.timed.length + this.polled.length + this.finishers.length > 0;
  }

  /** Fires the due timers, takes in events and answers, and then sends the tick down the chain. */
  takeTurn(table: LiveTable, self: AgentHandle, tick: number): void {
    if (!this.eventful) return void flow(this, 0, table, self, tick);
    const { polled } = this;
    this.fireTimers();
    for (let i = 0; i < polled.length; i++) if (table.dead[table.actorRow] === 0) polled[i].poll();
    if (table.dead[table.actorRow] !== 0) return;
    if (this.takes(0)) flow(this, 0, table, self, tick);
    this.fireTimers();
  }

  takes(from: number): boolean {
    return noneFinished(this.finishers, from);
  }

  pass(): void {}

  detach(): void {}

  close({ failed, error }: Ending): void {
    if (failed) throw error;
  }

  resume(step: Step, after: boolean, value: unknown): void {
    const table = this.driver.runtime.turn.actor as LiveTable;
    flowOn(this, this.steps.indexOf(step) + +after, table, value);
    this.fireTimers();
  }

  private fireTimers(): void {
    const { timed } = this;
    const first = firstDue(timed, undefined);
    if (first !== undefined) fireDue(this.driver.timeline, timed, undefined, this.alive, first);
  }
}
