import { searchIds } from '../world/column.js';
import { fail, show } from '../world/errors.js';
import { refusePromise } from '../world/plain.js';
import type { Table } from '../world/table.js';
import type { World } from '../world/world.js';
import { Barrier } from './barrier.js';
import type { Engine } from './engine.js';
import { Behaviour } from './kind.js';
import { flow } from './plan.js';
import { Strand } from './strand.js';

/** Behaviours that take their turns together. */
export class Activation {
  constructor(
    readonly sequential: boolean,
    readonly behaviours: readonly Behaviour[],
  ) {
    for (const behaviour of behaviours) {
      if (!(behaviour instanceof Behaviour))
        fail(`A stage takes behaviours, made with kind.does(), not ${show(behaviour)}.`);
      const need = behaviour.steps.find((step) => step.needsSequential)?.needsSequential;
      if (need && !sequential)
        fail(
          `"${behaviour.kind.name}" uses ${need}, which changes other agents. Put it in sequential(…).`,
        );
    }
  }
}

/** One part of a tick: behaviours, a function of the world, or a list of stages. */
export type Stage = Behaviour | Activation | ((world: World) => unknown) | readonly Stage[];

/**
 * A stage in which every agent sees the world as it was when the stage began, and changes only
 * itself. A bare behaviour in `stages` is a simultaneous stage of its own.
 */
export const simultaneous = (...behaviours: Behaviour[]): Activation =>
  new Activation(false, behaviours);

/** A stage in which agents act one by one, in a fresh random order, and may change one another. */
export const sequential = (...behaviours: Behaviour[]): Activation =>
  new Activation(true, behaviours);

/** The functions that run `stage` in one engine. */
export function compile(stage: Stage, engine: Engine): (() => void)[] {
  if (Array.isArray(stage)) return (stage as Stage[]).flatMap((part) => compile(part, engine));
  const { store } = engine;
  if (typeof stage === 'function')
    return [
      () => {
        store.begin(true);
        refusePromise(stage(store.world));
        store.end();
      },
    ];
  const runner = new Runner(
    engine,
    stage instanceof Activation ? stage : simultaneous(stage as Behaviour),
  );
  return [() => runner.run()];
}

/** One behaviour's agents in one run. */
class Group {
  table!: Table;
  /** How many rows hold agents that were there when the tick began. */
  size = 0;
  readonly strands = new Map<number, Strand>();

  constructor(readonly behaviour: Behaviour) {}
}

class Runner {
  readonly #groups: Group[];
  readonly #barrier: Barrier | undefined;
  readonly #order: string;

  constructor(
    private readonly engine: Engine,
    { sequential, behaviours }: Activation,
  ) {
    this.#groups = behaviours.map((behaviour) => new Group(behaviour));
    const channels = behaviours.flatMap(({ steps }) =>
      steps.flatMap(({ channel }) => channel ?? []),
    );
    this.#barrier = sequential ? undefined : new Barrier(engine, channels);
    this.#order = `order:${behaviours.map(({ kind }) => kind.name).join()}`;
    for (const { behaviour, strands } of this.#groups) {
      engine.store.table(behaviour.kind);
      if (!behaviour.fused) engine.track(strands);
    }
  }

  run(): void {
    const { store, firstNewborn } = this.engine;
    const barrier = this.#barrier;
    store.begin(!barrier);
    let total = 0;
    for (const group of this.#groups) {
      const table = (group.table = store.table(group.behaviour.kind));
      total += group.size = searchIds(table.ids.data, table.count, firstNewborn);
    }
    if (barrier) {
      barrier.open();
      for (const group of this.#groups)
        for (let row = 0; row < group.size; row++) this.#turn(group, row);
      barrier.release();
    } else this.#takeTurns(store.stream(this.#order).permutation(total));
    store.end();
  }

  #takeTurns(order: Int32Array): void {
    const groups = this.#groups;
    for (let i = 0; i < order.length; i++) {
      let row = order[i];
      let g = 0;
      while (row >= groups[g].size) row -= groups[g++].size;
      this.#turn(groups[g], row);
    }
  }

  #turn(group: Group, row: number): void {
    const { table, behaviour } = group;
    if (table.dead[row] !== 0) return;
    const { engine } = this;
    const self = engine.open(table, row);
    if (behaviour.fused)
      flow(behaviour.steps, 0, self, engine.store.tick, this.#barrier, undefined);
    else this.#strand(group, table.ids.data[row]).takeTurn(engine.store.tick);
  }

  #strand({ strands, behaviour }: Group, id: number): Strand {
    let strand = strands.get(id);
    if (!strand)
      strands.set(id, (strand = new Strand(this.engine, behaviour.chain, this.#barrier)));
    return strand;
  }
}
