import { searchIds } from '../../../world/storage/cells.js';
import type { LiveTable } from '../../../world/turn/live-table.js';
import { AgentSubscription } from '../../chain/agent-subscription.js';
import type { Barrier } from '../../chain/barrier.js';
import { Binding } from '../../chain/binding.js';
import { FusedChain } from '../../chain/fused-chain.js';
import { traitsOf, type Loop } from '../../operators/decider.js';
import { Subscriptions } from '../../chain/subscriptions.js';
import type { Behaviour } from '../../kind.js';
import type { StageEngine } from './activation.js';

/** The turns of one behaviour. Only agents that were there when the tick began take one. */
export class AgentTurns {
  size = 0;
  table: LiveTable;
  private readonly binding: Binding;
  private readonly fused: FusedChain | undefined;
  private readonly loop: Loop | undefined;
  private readonly subscriptions: Subscriptions;

  constructor(
    private readonly engine: StageEngine,
    private readonly behaviour: Behaviour,
    barrier: Barrier | undefined,
  ) {
    const { kind, chain, steps, fused } = behaviour;
    this.table = engine.runtime.store.table(kind);
    this.binding = new Binding(chain, steps, (index) => engine.slots.add(behaviour, index));
    this.fused = fused ? new FusedChain(engine, this.binding.steps, barrier) : undefined;
    this.loop = fused && steps.length === 1 ? traitsOf(steps[0].run).loop : undefined;
    this.subscriptions = new Subscriptions((id) => new AgentSubscription(engine, barrier, id));
    if (!fused) engine.track(behaviour, this.subscriptions);
  }

  /** Finds how many turns there are in this stage. */
  begin(): number {
    const { store, world } = this.engine.runtime;
    const { kind, enabled } = this.behaviour;
    const { ids, count } = (this.table = store.table(kind));
    this.binding.attach(this.table);
    const resting = enabled !== undefined && !enabled(world);
    return (this.size = resting ? 0 : searchIds(ids.data, count, store.firstNewborn));
  }

  /** Whether an operator of RxJS's own has a timer set for an agent. */
  waits(row: number): boolean {
    return !this.fused && this.subscriptions.at(row, this.table).timers.size > 0;
  }

  /** Unsubscribes the chains of agents that have been cleared away. */
  closeDead(): void {
    this.subscriptions.closeDead(this.table);
  }

  /** Takes the turns of a simultaneous stage. */
  takeAll(): void {
    const { loop, table, size } = this;
    if (loop !== undefined && size > 0 && this.engine.traces.size === 0)
      loop(table, size, table.turn.store.tick);
    else for (let row = 0; row < size; row++) this.take(row);
  }

  /** Takes the turn of the agent in `row`, unless it has died. */
  take(row: number): void {
    const table = this.table;
    if (table.dead[row] !== 0) return;
    const { engine, fused } = this;
    const { tick } = table.turn.store;
    const self = engine.open(table, row);
    if (fused !== undefined) fused.takeTurn(table, self, tick);
    else
      this.subscriptions.at(row, table).takeTurn(this.binding.apply, this.behaviour.source, tick);
  }
}
