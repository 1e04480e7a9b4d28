import { whole } from '../../../base/errors.js';
import { refusePromise } from '../../../base/plain.js';
import type { LiveTable } from '../../../world/turn/live-table.js';
import { context } from '../../chain/context.js';
import type { Behaviour } from '../../kind.js';
import { Activation, beginStage, Turns, type StageEngine } from './activation.js';
import { AgentTurns } from './agent-turns.js';
import { Ranking, type OrderOptions } from './ranking.js';

/** A stage in which agents act one by one, in a fresh random order, and may change one another. */
export const sequential = (...parts: (Behaviour | Turns)[]): Activation => new Sequential(parts);

class Sequential extends Activation {
  constructor(
    parts: readonly (Behaviour | Turns)[],
    private readonly ranking?: Ranking,
  ) {
    super('sequential', parts);
  }

  override inOrderOf(field: string, options: OrderOptions = {}): Activation {
    const { parts } = this;
    if (parts.some((part) => part instanceof Turns)) return super.inOrderOf(field, options);
    const kinds = (parts as Behaviour[]).map(({ kind }) => kind);
    return new Sequential(parts, new Ranking(kinds, field, options));
  }

  compile(engine: StageEngine): () => void {
    const { parts, ranking } = this;
    const { runtime } = engine;
    const groups = parts.map((part) =>
      part instanceof Turns
        ? new ExtraTurns(engine, part)
        : new AgentTurns(engine, part, undefined),
    );
    const names = parts.map((part) => (part instanceof Turns ? part : part.kind).name);
    const stream = `order:${names.join()}`;
    let order = new Int32Array(0);
    return () => {
      beginStage(engine, true);
      let total = 0;
      for (const group of groups) total += group.begin();
      if (total > 0) {
        if (order.length < total) order = new Int32Array(Math.ceil(total * 1.25));
        runtime.store.streams.named(stream).permutation(total, order);
        ranking?.sort(order.subarray(0, total), groups as AgentTurns[]);
        takeInOrder(groups, order, total);
      }
      runtime.end();
    };
  }
}

/** The turns of one part of the stage. A stage numbers the turns of its groups one after another. */
interface TurnGroup {
  readonly size: number;
  /** The table whose rows take the turns, if agents take them. */
  readonly table?: LiveTable;
  /** Finds how many turns there are in this tick. */
  begin(): number;
  take(turn: number): void;
}

/** How many turns are prefetched at a time. */
const BATCH = 32;
/** Fewer agents than this stay in the processor's nearest cache, and need no prefetching. */
const FEW = 512;
const batchRows = new Int32Array(BATCH);

function takeInOrder(groups: readonly TurnGroup[], order: Int32Array, total: number): void {
  for (let from = 0; from < total; from += BATCH) {
    const to = Math.min(from + BATCH, total);
    for (let g = 0, first = 0; g < groups.length; first += groups[g++].size)
      prefetch(groups[g], order, from, to, first);
    for (let i = from; i < to; i++) {
      let turn = order[i];
      let g = 0;
      while (turn >= groups[g].size) turn -= groups[g++].size;
      groups[g].take(turn);
    }
  }
}

/**
 * Reads a group's agents for the turns `from` up to `to`, where its own are numbered from `first`.
 * In a tight loop the waits for memory overlap, which they cannot from one turn to the next.
 */
function prefetch(
  { size, table }: TurnGroup,
  order: Int32Array,
  from: number,
  to: number,
  first: number,
): void {
  if (size < FEW || table === undefined) return;
  let count = 0;
  for (let i = from; i < to; i++) {
    const row = order[i] - first;
    if (row >= 0 && row < size) batchRows[count++] = row;
  }
  table.prefetchActors(batchRows, count);
}

class ExtraTurns implements TurnGroup {
  size = 0;

  constructor(
    private readonly engine: StageEngine,
    private readonly turns: Turns,
  ) {}

  begin(): number {
    const count = this.turns.count(this.engine.runtime.world);
    return (this.size = whole(count, `The number of turns of "${this.turns.name}"`));
  }

  take(index: number): void {
    const { runtime } = this.engine;
    context.trace = undefined;
    runtime.openWorld();
    refusePromise(this.turns.take(runtime.world, index));
  }
}
