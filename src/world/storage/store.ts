import { fail } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import type { FieldSpec } from '../fields.js';
import { Kind, refuseKind } from '../kind.js';
import type { LayerStore } from '../layer/layer-store.js';
import { Occupancy } from '../space/occupancy.js';
import type { Space } from '../space/space.js';
import { checkInside } from './fit-checks.js';
import { StateValue } from './globals.js';
import { occupied } from './occupy.js';
import { RandomStreams } from './random-streams.js';
import type { PopulationData, Table } from './table.js';
import { Ties, type SealedTies } from './ties.js';
import type { Timetable } from './timetable.js';

/** Something that happened during a tick, reported with `world.emit`. */
export interface WorldEvent<T = unknown> {
  /** The name that it was emitted under. */
  readonly type: string;
  /** The tick in which it happened. */
  readonly tick: number;
  /** Its exact time in seconds, if the model has a chronological stage. */
  readonly time?: number;
  /** A frozen copy of what was emitted with it. */
  readonly data: T;
}

/** A layer's sealed values. */
export interface LayerData {
  name: string;
  cellSize: number;
  values: Float64Array;
}

/** A snapshot's layer, which can put itself back into a run. */
interface SealedLayer {
  $restore(name: string, space: Space): LayerStore;
}

/** The working state of one run, from which each snapshot is sealed. */
export class Store<T extends Table = Table> {
  tables: T[] = [];
  readonly occupancy = new Occupancy();
  readonly states = new Map<string, StateValue>();
  readonly layers = new Map<string, LayerStore>();
  readonly ties = new Ties(this);
  /** The states that have a draft open. */
  readonly drafted = new Set<StateValue>();
  readonly streams: RandomStreams;
  /** The seed that the model was built with. It differs from `seed` after a fork. */
  firstSeed: string;
  events: WorldEvent[] = [];
  tick = 0;
  /** In a model with a chronological stage, the seconds that have passed. In any other, NaN. */
  now = NaN;
  /** Whether the present turn is one of that stage's events. */
  inEvent = false;
  /** The due times of that stage's behaviours. */
  timetables: readonly Timetable[] = [];
  nextId = 0;
  /** Agents with this id or a higher one were born during this tick's stages. */
  firstNewborn = Infinity;
  /** Whether the present stage's changes are seen at once. */
  sequential = true;
  /** Replaced on every load. A state or layer that cached its storage compares this to see that it must look again. */
  epoch: object = {};
  /** Kinds made from a snapshot's declarations, until the model's own turn up. */
  readonly #placeholders = new Set<Kind>();

  constructor(
    readonly space: Space,
    /** Seconds in a tick. */
    readonly step: number,
    readonly seed: string,
    private readonly createTable: (kind: Kind) => T,
  ) {
    this.streams = new RandomStreams(seed);
    this.firstSeed = seed;
  }

  /** Whether the model has a chronological stage. */
  get chronological(): boolean {
    return !Number.isNaN(this.now);
  }

  /** Simulated seconds since the start. */
  get time(): number {
    return this.chronological ? this.now : this.tick * this.step;
  }

  /** The same in ticks. Outside an event it is whole, so that a difference has no rounding. */
  get timeInTicks(): number {
    if (!this.chronological) return this.tick;
    return this.inEvent ? this.now / this.step : Math.round(this.now / this.step);
  }

  /** Refuses, in an event, something that takes each turn to last a tick. */
  requireTick(what: string): void {
    if (this.inEvent)
      fail(`${what}, and an event of a chronological stage lasts no time. Use a ticking stage.`);
  }

  /** An event that happens now. */
  event(type: string, data: unknown): WorldEvent {
    const { tick, now: time } = this;
    return this.chronological ? { type, tick, time, data } : { type, tick, data };
  }

  table(kind: Kind<unknown>): T {
    const { tables } = this;
    for (let i = 0; i < tables.length; i++) if (tables[i].kind === kind) return tables[i];
    return this.#bind(kind as Kind);
  }

  tableNamed(name: string): T | undefined {
    return this.tables.find((table) => table.kind.name === name);
  }

  /** The model's own kind of this name, once the run has used it. */
  declaredKind(name: string): Kind | undefined {
    const kind = this.tableNamed(name)?.kind;
    return kind && !this.#placeholders.has(kind) ? kind : undefined;
  }

  /** The kind of this name, or until that turns up, one with these fields. */
  kindNamed(name: string, fields: Kind['fields']): Kind {
    return this.tableNamed(name)?.kind ?? this.#placeholder({ kind: name, fields });
  }

  state(state: { name: string; spec: FieldSpec }): StateValue {
    let held = this.states.get(state.name);
    if (!held) this.states.set(state.name, (held = new StateValue(state.name, state.spec.default)));
    return own(held, state, 'state');
  }

  /** Starts a stage. */
  begin(sequential: boolean): void {
    const { tables, layers, states } = this;
    this.sequential = sequential;
    for (let i = 0; i < tables.length; i++) tables[i].begin(sequential);
    if (this.space.exclusive) occupied(this);
    if (layers.size > 0)
      for (const { column, size } of layers.values()) column.begin(size, sequential);
    if (!sequential && states.size > 0)
      for (const state of states.values()) state.seen = state.value;
    this.occupancy.forget();
  }

  /** Replaces the agents, the layers, the states and the links. */
  load(
    populations: readonly PopulationData[],
    layers: Readonly<Record<string, SealedLayer | undefined>>,
    states: Readonly<Record<string, unknown>>,
    links: SealedTies | undefined,
  ): void {
    this.epoch = {};
    this.events = [];
    this.occupancy.counting = false;
    this.states.clear();
    this.drafted.clear();
    for (const [name, value] of Object.entries(states))
      this.states.set(name, new StateValue(name, value));
    this.layers.clear();
    for (const [name, layer] of Object.entries(layers))
      this.layers.set(name, (layer as SealedLayer).$restore(name, this.space));
    this.tables = populations.map((data) => {
      const table = this.tableNamed(data.kind) ?? this.createTable(this.#placeholder(data));
      checkFields(table.kind, data.fields);
      const positions = data.columns[Object.keys(data.fields).indexOf('position')];
      if (table.locator) checkInside(this.space, data.kind, positions as Float64Array);
      table.load(data);
      return table;
    });
    this.ties.load(links);
  }

  #bind(kind: Kind): T {
    if (!(kind instanceof Kind)) refuseKind(kind);
    let table = this.tableNamed(kind.name);
    if (!table) {
      this.tables.push((table = this.createTable(kind)));
      this.ties.adopt(table);
      table.begin(this.sequential);
    } else if (this.#placeholders.delete(table.kind)) {
      checkFields(kind, table.kind.fields);
      table.kind = kind;
    } else namesake('kind', kind.name);
    return table;
  }

  #placeholder({ kind: name, fields }: Pick<PopulationData, 'kind' | 'fields'>): Kind {
    const kind = new Kind(name, fields);
    this.#placeholders.add(kind);
    return kind;
  }
}

function checkFields(kind: Kind, stored: Kind['fields']): void {
  const layout = (fields: Kind['fields']): string =>
    digest(Object.entries(fields).map(([name, { type, choices }]) => [name, type, choices]));
  if (kind.fields !== stored && layout(kind.fields) !== layout(stored))
    fail(
      `Kind "${kind.name}" has other fields than in the snapshot ` +
        `(${Object.keys(stored).join(', ')}). Go on with the model that made it, or load a game with { declarations, migrate }.`,
    );
}

/** Binds a stored value to the declaration that uses it, and refuses a second of the same name. */
export function own<T extends StateValue | LayerStore>(
  held: T,
  user: { name: string },
  what: string,
): T {
  if ((held.owner ??= user) !== user) namesake(what, user.name);
  return held;
}

function namesake(what: string, name: string): never {
  return fail(`Two ${what}s are named "${name}". Declare it once, or give each its own name.`);
}
