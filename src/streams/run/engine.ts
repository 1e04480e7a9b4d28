import { messageOf } from '../../base/errors.js';
import { refusePromise } from '../../base/plain.js';
import type { World } from '../../world/agent.js';
import { Runtime } from '../../world/runtime.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { Space } from '../../world/space/space.js';
import type { AgentHandle } from '../../world/turn/handle.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import { redirectSchedulers } from '../chain/clock.js';
import { context, type Driver } from '../chain/context.js';
import type { Subscriptions } from '../chain/subscriptions.js';
import { Timeline } from '../chain/timeline.js';
import { fireDue, Timers } from '../chain/timers.js';
import type { Trace } from '../chain/trace.js';
import type { Behaviour } from '../kind.js';
import { Mail } from './mail.js';
import type { Definition } from './model.js';
import { compile } from './stages/stage.js';
import { Slots } from './slots.js';

/** What ended a run: something thrown during a tick, and where. */
export class SimulationError extends Error {
  override name = 'SimulationError';

  constructor(
    cause: unknown,
    /** The tick that was being made. */
    readonly tick: number,
    /** The agent whose turn it was, if any. */
    readonly agent?: { readonly kind: string; readonly id: number },
  ) {
    super(`Tick ${tick}${agent ? `, ${agent.kind} ${agent.id}` : ''}: ${explained(cause)}`, {
      cause,
    });
  }
}

/** What JavaScript engines say of a write to a frozen object. */
const FROZEN = /read.?only|not extensible|non-extensible|Cannot delete|frozen/i;

function explained(cause: unknown): string {
  const message = messageOf(cause);
  if (!(cause instanceof TypeError && FROZEN.test(message))) return message;
  return (
    `${message}. Spaces, percepts, the totals of scan and fold, copies of agents and other ` +
    "agents' vectors are frozen values, and not references: to change an agent, claim it or look it " +
    'up with world.find(kind, id), and assign a whole vector.'
  );
}

/** A change from outside, made before a tick's stages. */
export interface Edit {
  apply(world: World): unknown;
  /** Whether `apply` changes nothing if it throws, so that nothing need be undone. */
  readonly atomic: boolean;
  /** Set once `apply` has thrown. */
  refused: boolean;
  /** Called in place of the change if `apply` throws. */
  refuse(reason: unknown): void;
}

/** The inside of a run: it takes the world through each tick's commands, timers and stages, to the next snapshot. */
export class Engine implements Driver {
  readonly runtime: Runtime;
  readonly timeline: Timeline;
  readonly timers: Timers;
  readonly slots: Slots;
  readonly channels = new Map<string, object>();
  hiddenState = false;
  /** The inspected agents, each with its trace of the last tick. */
  readonly traces = new Map<number, Trace | undefined>();
  failure: SimulationError | undefined = undefined;
  onLateFailure: (error: SimulationError) => void = () => undefined;
  #stages: (() => void)[] = [];
  readonly #subscriptions: { behaviour: Behaviour; subscriptions: Subscriptions }[] = [];
  readonly #mail: Mail;
  #stepping = false;
  readonly #working = (): boolean => !this.failure;

  constructor(
    private readonly definition: Definition & { space: Space; step: number },
    seed: string,
  ) {
    this.runtime = new Runtime(definition.space, definition.step, seed, definition.solids);
    this.timers = new Timers((this.timeline = new Timeline(definition.step)));
    this.slots = new Slots(this.runtime.store);
    this.#mail = new Mail(this.runtime.store, this.slots);
  }

  /** The behaviours that have operators of RxJS's own. */
  get unfused(): Behaviour[] {
    return this.#subscriptions.map(({ behaviour }) => behaviour);
  }

  /** Whether the snapshots lack some of the run's state, which only a replay can then restore. */
  get needsReplay(): boolean {
    return this.hiddenState || this.runtime.store.tables.some(({ memories }) => memories.namesakes);
  }

  /** Makes the functions of the stages, and with them the operators' slots. */
  compile(): this {
    this.runtime.within(() => (this.#stages = compile(this.definition.stages, this)));
    return this;
  }

  /** The first snapshot: the model's set-up, or else `from`, with `edit` applied. */
  start(from: Snapshot | undefined, edit: ((world: World) => unknown) | undefined): Snapshot {
    const { runtime, definition } = this;
    const { store } = runtime;
    this.compile();
    return this.#work(() => {
      if (from) runtime.restore(from);
      this.timeline.begin(store.tick);
      runtime.begin(true);
      if (!from) refusePromise(definition.setup?.(runtime.world));
      refusePromise(edit?.(runtime.world));
      runtime.end();
      this.#fireTimers();
      this.#mail.deliver();
      const unchanged = from?.seed === store.seed && !edit && !runtime.solids?.evicted;
      return unchanged ? from : runtime.commit();
    });
  }

  /** The snapshot that follows `last`. */
  tick(last: Snapshot, edits: readonly Edit[]): Snapshot {
    const { runtime } = this;
    const { store } = runtime;
    return this.#work(() => {
      store.tick = last.tick + 1;
      store.firstNewborn = Infinity;
      this.timeline.begin(store.tick);
      if (store.chronological) this.timeline.standAtTick(last.tick);
      if (edits.length > 0) this.#edit(last, edits);
      this.#fireTimers();
      store.firstNewborn = store.nextId;
      this.#settle();
      for (const stage of this.#stages) {
        stage();
        context.trace = undefined;
        this.#settle();
      }
      this.#fireTimers();
      this.#mail.deliver();
      while (runtime.turn.tickChecks.length > 0) runtime.turn.tickChecks.shift()?.();
      return runtime.commit();
    });
  }

  open(table: LiveTable, row: number): AgentHandle {
    if (this.traces.size > 0) context.trace = this.#traceOf(table.ids.data[row]);
    return this.runtime.open(table, row) as AgentHandle;
  }

  tell(id: number, type: string, data: unknown): boolean {
    return this.#mail.tell(id, type, data);
  }

  track(behaviour: Behaviour, subscriptions: Subscriptions): void {
    this.#subscriptions.push({ behaviour, subscriptions });
    this.hiddenState = true;
  }

  report(cause: unknown): void {
    if (this.failure) return;
    const { tick } = this.runtime.store;
    const { actor } = this.runtime.turn;
    const agent = actor && { kind: actor.kind.name, id: actor.ids.data[actor.actorRow] };
    this.failure = new SimulationError(cause, tick, agent);
    if (!this.#stepping) this.onLateFailure(this.failure);
  }

  checkFailure(): void {
    if (this.failure) throw this.failure;
  }

  dispose(): void {
    for (const { subscriptions } of this.#subscriptions) subscriptions.close();
  }

  /** Calls `work` with this engine as the context's, and with RxJS on its clock. What it throws ends the run. */
  #work(work: () => Snapshot): Snapshot {
    const { driver, subscription, trace, watching, visiting, outside } = context;
    if (!driver) redirectSchedulers(true);
    context.driver = this;
    context.subscription = context.trace = context.watching = undefined;
    context.visiting = context.outside = false;
    this.#stepping = true;
    try {
      const snapshot = this.runtime.within(work);
      this.checkFailure();
      return snapshot;
    } catch (error) {
      this.report(error);
      throw this.failure as SimulationError;
    } finally {
      this.#stepping = false;
      context.driver = driver;
      context.subscription = subscription;
      context.trace = trace;
      context.watching = watching;
      context.visiting = visiting;
      context.outside = outside;
      if (!driver) redirectSchedulers(false);
    }
  }

  /** Applies the edits. After a refusal it starts over without that one, so nothing of it stays. */
  #edit(last: Snapshot, edits: readonly Edit[]): void {
    const { runtime } = this;
    const { store } = runtime;
    const timers = new Set(this.timers.all());
    const needsUndo = (edit: Edit): boolean => !edit.refused && this.#applyEdit(edit);
    for (runtime.begin(true); edits.some(needsUndo); runtime.begin(true)) {
      runtime.restore(last);
      this.#mail.discard();
      store.tick = last.tick + 1;
      for (const timer of this.timers.all()) if (!timers.has(timer)) timer.unsubscribe();
    }
    runtime.end();
  }

  /** Applies an edit, and says whether it was refused with changes that must be undone. */
  #applyEdit(edit: Edit): boolean {
    let changed = !edit.atomic;
    try {
      this.runtime.openWorld();
      refusePromise(edit.apply(this.runtime.world));
      changed = true;
      this.runtime.flush();
      this.runtime.resizeSolids();
      return false;
    } catch (error) {
      edit.refused = true;
      edit.refuse(error);
      return changed;
    }
  }

  #fireTimers(): void {
    const { runtime } = this;
    const { timers, timeline } = this;
    if (!timers.first?.isDue) return;
    runtime.begin(true);
    fireDue(timeline, [], timers, this.#working);
    runtime.end();
  }

  /** Between stages, unsubscribes the dead and delivers what was told. */
  #settle(): void {
    for (const { behaviour, subscriptions } of this.#subscriptions)
      subscriptions.closeDead(this.runtime.store.table(behaviour.kind));
    this.#mail.deliver();
  }

  #traceOf(id: number): Trace | undefined {
    if (!this.traces.has(id)) return undefined;
    const { tick } = this.runtime.store;
    if (this.traces.get(id)?.tick !== tick)
      this.traces.set(id, { tick, id, steps: [], reasons: [] });
    return this.traces.get(id);
  }
}
