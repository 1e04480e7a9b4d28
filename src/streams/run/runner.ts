/** Running a model's stages in one engine. */
import { fail, whole } from '../../base/errors.js';
import { refusePromise } from '../../base/plain.js';
import { searchIds } from '../../world/storage/cells.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import { AgentSubscription } from '../chain/agent-subscription.js';
import { Barrier } from '../chain/barrier.js';
import { Binding } from '../chain/binding.js';
import { context, type Driver } from '../chain/context.js';
import { FusedChain } from '../chain/fused-chain.js';
import { traitsOf, type Loop } from '../operators/decider.js';
import { Subscriptions } from '../chain/subscriptions.js';
import { Behaviour } from '../kind.js';
import { EventLoop } from './events/chronology.js';
import type { Slots } from './slots.js';
import { Activation, checkSharing, Chronology, flatten, Turns, type Stage } from './stage.js';

interface StageEngine extends Driver {
  readonly slots: Slots;
  /** The inspected agents. */
  readonly traces: ReadonlyMap<number, unknown>;
  /** Ends these subscriptions when their agents die. */
  track(behaviour: Behaviour, subscriptions: Subscriptions): void;
}

/** The functions that run a model's stages. */
export function compile(stages: Stage, engine: StageEngine): (() => void)[] {
  const { runtime } = engine;
  const flat = flatten(stages);
  checkSharing(flat);
  return flat.map((stage) => {
    if (stage instanceof Chronology)
      return new EventLoop(stage, engine, (part) => new AgentTurns(engine, part, undefined)).run;
    if (stage instanceof Activation) return activate(stage, engine);
    return () => {
      runtime.begin(true);
      refuseStage(stage(runtime.world));
      runtime.end();
    };
  });
}

/** A function that makes a stage, if it is not called, would be taken for one that does nothing. */
function refuseStage(result: unknown): void {
  refusePromise(result);
  if (result instanceof Behaviour || result instanceof Activation)
    fail(
      'A function in stages has returned a behaviour, which would never run. Call it: stages: [make()].',
    );
}

function activate({ sequential, parts, ranking }: Activation, engine: StageEngine): () => void {
  const { runtime } = engine;
  const steps = parts.flatMap((part) => (part instanceof Turns ? [] : part.steps));
  const barrier = sequential
    ? undefined
    : new Barrier(
        engine,
        steps.flatMap(({ channel }) => channel ?? []),
      );
  const groups = parts.map((part) =>
    part instanceof Turns ? new Extras(engine, part) : new AgentTurns(engine, part, barrier),
  );
  const order = `order:${parts.map((part) => (part instanceof Turns ? part : part.kind).name).join()}`;
  let turns = new Int32Array(0);
  return () => {
    runtime.begin(sequential);
    if (engine.channels.size > 0) engine.channels.clear();
    let total = 0;
    for (const group of groups) total += group.begin();
    if (barrier) {
      barrier.open();
      for (const group of groups as AgentTurns[]) group.takeAll();
      barrier.release();
    } else if (total > 0) {
      if (turns.length < total) turns = new Int32Array(Math.ceil(total * 1.25));
      runtime.store.streams.named(order).permutation(total, turns);
      ranking?.sort(turns.subarray(0, total), groups as AgentTurns[]);
      inTurn(groups, turns, total);
    }
    runtime.end();
  };
}

interface Group {
  readonly size: number;
  /** Finds how many turns there are in this tick. */
  begin(): number;
  take(turn: number): void;
  /** Is told the turns that come next. Its own are numbered from `first`. */
  expect(turns: Int32Array, from: number, to: number, first: number): void;
}

/** How many turns are announced at a time. */
const AHEAD = 32;
/** Fewer agents than this stay in the processor's nearest cache. */
const FEW = 512;
const coming = new Int32Array(AHEAD);

function inTurn(groups: readonly Group[], order: Int32Array, total: number): void {
  for (let from = 0; from < total; from += AHEAD) {
    const to = Math.min(from + AHEAD, total);
    for (let g = 0, first = 0; g < groups.length; first += groups[g++].size)
      groups[g].expect(order, from, to, first);
    for (let i = from; i < to; i++) {
      let turn = order[i];
      let g = 0;
      while (turn >= groups[g].size) turn -= groups[g++].size;
      groups[g].take(turn);
    }
  }
}

/** One behaviour's agents: those that were there when the tick began. */
class AgentTurns implements Group {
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

  bury(): void {
    this.subscriptions.bury(this.table);
  }

  expect(turns: Int32Array, from: number, to: number, first: number): void {
    const { size } = this;
    if (size < FEW) return;
    let count = 0;
    for (let i = from; i < to; i++) {
      const row = turns[i] - first;
      if (row >= 0 && row < size) coming[count++] = row;
    }
    this.table.prefetchActors(coming, count);
  }

  /** Takes the turns of a simultaneous stage. */
  takeAll(): void {
    const { loop, table, size } = this;
    if (loop !== undefined && size > 0 && this.engine.traces.size === 0)
      loop(table, size, table.turn.store.tick);
    else for (let row = 0; row < size; row++) this.take(row);
  }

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

class Extras implements Group {
  size = 0;

  constructor(
    private readonly engine: StageEngine,
    private readonly turns: Turns,
  ) {}

  begin(): number {
    const count = this.turns.count(this.engine.runtime.world);
    return (this.size = whole(count, `The number of turns of "${this.turns.name}"`));
  }

  expect(): void {}

  take(index: number): void {
    const { runtime } = this.engine;
    context.trace = undefined;
    runtime.openWorld();
    refusePromise(this.turns.take(runtime.world, index));
  }
}
