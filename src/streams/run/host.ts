import { checkKeys, fail } from '../../base/errors.js';
import { immutable } from '../../base/plain.js';
import type { Vector } from '../../base/vec.js';
import { declaredTitles } from '../../world/declarations.js';
import { check } from '../../world/fields.js';
import type { Kind } from '../../world/kind.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { readVector } from '../../world/space/points.js';
import type { WorldEvent } from '../../world/storage/store.js';
import { checkDerived } from '../../world/storage/table.js';
import type { DataOf, EventType, Listener } from '../operators/events.js';
import type { Commands, Model } from './model.js';
import { ADD, REMOVE, SET, AgentWrite } from './own-commands.js';
import { Run, run } from './run.js';
import { RUN_OPTIONS, type RunOptions } from './run-options.js';

/** What a save holds of a host, besides its run. */
export interface HostState {
  /** By title, the forms of other models' declarations, which a load must not take for this model's. */
  readonly namesakes?: Readonly<Record<string, readonly string[]>>;
  /** The part of a tick that had passed. */
  readonly fraction?: number;
  /** The game's own data. */
  readonly game?: unknown;
  /** The events that no frame has handed out yet. */
  readonly events?: readonly WorldEvent[];
}

/** What a host game draws: `previous` blended toward `snapshot` by `fraction`. */
export interface HostFrame {
  /** The latest snapshot. */
  readonly snapshot: Snapshot;
  /** The snapshot of the tick before. */
  readonly previous: Snapshot;
  /** The part of a tick that has passed since `snapshot`, in [0, 1). */
  readonly fraction: number;
  /** How many ticks this frame made. */
  readonly ticks: number;
  /** What those ticks emitted. Each event is in one frame. */
  readonly events: readonly WorldEvent[];
}

/**
 * Runs `model` inside a game that owns the loop and the bodies. The game writes poses, advances by
 * the elapsed time, and reads the agents' intents from their fields. Nothing is logged.
 *
 * @example
 * const squad = host(tactics);
 * const id = squad.add(soldier, { position: body.position });
 * // each frame:
 * squad.set(soldier, id, { position: body.position });
 * body.push(squad.advance(seconds).snapshot.find(soldier, id)?.intent);
 */
export function host<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  options: RunOptions<NoInfer<P>> = {},
): Host<P, M, C> {
  if (model instanceof Run)
    fail('host() takes a model. To go on with a run, use loadGame(model, checkpoint(run)).');
  checkKeys(options, RUN_OPTIONS, 'host()');
  return new Host(run(model, options));
}

/** A run inside a game's own loop, as `host` and `loadGame` give it. */
export class Host<
  P = Record<string, unknown>,
  M extends string = string,
  C extends Commands = Commands,
> {
  /** What the game gave to `saveGame` as its own, if this host was loaded. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- As from JSON.parse, only the game knows its type.
  readonly game: any;
  /** @internal What the program had declared as the game started. A save lists those that it holds. */
  readonly titles = declaredTitles();
  /** @internal As in the save that it was loaded from. */
  readonly namesakes: HostState['namesakes'];
  /** @internal The events that no frame has handed out yet. */
  readonly events: WorldEvent[];
  #previous: Snapshot;
  #latest: Snapshot;
  /** How many agents wait to be added in `#tick`. */
  #added: number;
  /** The fields that wait to be written in `#tick`, by agent. */
  #writes = new Map<number, AgentWrite>();
  #tick: number;

  constructor(
    /** The run that the game moves. Watch it, or end it with `run.stop()`. */
    readonly run: Run<P, M, C>,
    { fraction = 0, game, events = [], namesakes }: HostState = {},
  ) {
    this.namesakes = namesakes;
    run.inbox.stopLogging();
    run.pacer.hosted = true;
    run.pacer.fraction = fraction;
    this.game = game;
    this.events = [...immutable(events)];
    this.#tick = run.snapshot.tick + 1;
    this.#added = run.inbox.waiting.filter(({ name }) => name === ADD).length;
    this.#previous = this.#latest = run.snapshot;
    run.world$.subscribe({
      next: (snapshot) => {
        [this.#previous, this.#latest] = [this.#latest, snapshot];
        for (const event of snapshot.events) this.events.push(event);
      },
      error: () => undefined, // `advance` throws it.
    });
  }

  /** Adds an agent at the next tick, and returns the id that it will have. */
  add<F>(kind: Kind<F>, values: Partial<F> = {}): number {
    const tick = this.#nextTick();
    const id = this.run.snapshot.nextId + this.#added;
    const payload = new AgentWrite(kind, id, copyFields(kind, values));
    // Additions go first, since the ids that they were promised must precede any other.
    this.run.inbox.queue({ tick, name: ADD, payload }, this.#added++);
    return id;
  }

  /**
   * Writes an agent's fields at the next tick, each as it was last given. An agent that has died by
   * then is skipped. For what lasts a moment, such as a noise, use `tell`.
   */
  set<F>(kind: Kind<F>, id: number, values: Partial<F>): void {
    const tick = this.#nextTick();
    const waiting = this.#writes.get(id);
    if (waiting?.kind === kind) return void Object.assign(waiting.values, copyFields(kind, values));
    const payload = new AgentWrite(kind, id, copyFields(kind, values));
    this.#writes.set(id, payload);
    this.run.inbox.queue({ tick, name: SET, payload });
  }

  /** Removes an agent at the next tick. */
  remove(id: number): void {
    this.run.inbox.queue({ tick: this.#nextTick(), name: REMOVE, payload: id });
  }

  /** Tells an agent an event at the next tick. Each arrives, however many frames a tick lasts. */
  tell<T>(listener: Listener, event: EventType<T>, ...data: DataOf<NoInfer<T>>): void {
    if (!this.run.done) this.run.tell(listener, event, ...data);
  }

  /** Makes the ticks that `seconds` of real time call for. After a long stall it drops the rest. */
  advance(seconds: number): HostFrame {
    const { pacer, snapshot: before, engine } = this.run;
    engine.checkFailure();
    pacer.advance(seconds);
    const snapshot = this.#latest;
    return {
      snapshot,
      previous: this.#previous,
      fraction: pacer.fraction,
      ticks: snapshot.tick - before.tick,
      events: this.events.splice(0),
    };
  }

  #nextTick(): number {
    const tick = this.run.snapshot.tick + 1;
    if (tick !== this.#tick) {
      this.#tick = tick;
      this.#added = 0;
      this.#writes = new Map();
    }
    return tick;
  }
}

/** Checks and copies `values`. A vector may be an instance of the game's own class. */
function copyFields<F>(kind: Kind<F>, values: Partial<F>): Record<string, unknown> {
  const copy: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(values)) {
    if (!Object.hasOwn(kind.fields, name)) {
      checkDerived(kind as Kind, values, name);
      continue;
    }
    const spec = kind.fields[name];
    const isVector = spec.type.startsWith('vec');
    if (isVector && !readVector(value as Vector, point))
      fail(`Field "${name}" must be a vector of finite numbers.`);
    copy[name] = isVector ? { x: point[0], y: point[1], z: point[2] } : immutable(value);
    check(spec, copy[name], `Field "${name}"`);
  }
  return copy;
}

const point = new Float64Array(3);
