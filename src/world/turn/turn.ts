import { fail } from '../../base/errors.js';
import type { Random } from '../../base/random.js';
import type { Vector } from '../../base/vec.js';
import type { World } from '../agent.js';
import type { Kind } from '../kind.js';
import type { Reads } from '../query/reads.js';
import { Search, type Scope } from '../query/search.js';
import type { SearchableTable } from '../query/searchable-table.js';
import type { Occupancy } from '../space/occupancy.js';
import type { Space } from '../space/space.js';
import type { NumberColumn } from '../storage/column.js';
import { occupied } from '../storage/occupy.js';
import type { TurnCount } from '../storage/shared-writes.js';
import type { Store } from '../storage/store.js';
import type { Table } from '../storage/table.js';
import type { Ties } from '../storage/ties.js';
import { DecisionScope } from './decision-scope.js';
import { Drafts } from './drafts.js';
import { LentVectors } from './lent-vectors.js';
import { Relations, type Stamped } from './relations.js';

type TurnTable = SearchableTable & { readonly handles: (Stamped | undefined)[] };

/** An agent's bid for a prize in a simultaneous stage. */
export interface Claim<T> {
  table: T;
  row: number;
  /** An agent's id, or a name. */
  key: string | number;
  prizeTable: T | undefined;
  win: (self: never, prize: never) => unknown;
}

/** What an agent does if its move in a simultaneous stage holds. */
export interface Arrival<T> {
  table: T;
  row: number;
  /** Where the move took it. */
  point: Float64Array;
  arrived: (self: never) => unknown;
}

/** Whose turn it is in one run, and what the present callback has read, changed or put off. */
export class Turn<T extends TurnTable = TurnTable> implements Scope, TurnCount {
  readonly space: Space;
  /** Whether the run is making a tick. */
  stepping = false;
  /** The table of the agent whose turn it is, if it is any agent's. */
  actor: T | undefined = undefined;
  /** The stream of the kind whose turn it is, or else the world's. */
  random: Random;
  /** Whether the present callback has anything that `finish` must deal with. */
  dirty = false;
  /** Whether it has left a function to be called at the stage's end. */
  private deferring = false;
  readonly drafts: Drafts;
  readonly lent = new LentVectors();
  readonly relations: Relations;
  readonly claims: Claim<T>[] = [];
  /** The named prizes that have been won in this stage. */
  readonly won = new Set<string>();
  readonly arrivals: Arrival<T>[] = [];
  /** Checks that wait for the end of this tick. They change nothing, and may throw. */
  readonly tickChecks: (() => void)[] = [];
  readonly decisions = new DecisionScope();
  readonly ties: Ties;
  /** Set while a rate is worked out. */
  reads: Reads | undefined = undefined;
  // These start as fractions, so that V8 stores them as floats and never has to change their layout.
  serial = 0.5;
  stageStart = 0.5;
  phaseStart = 0.5;
  world!: World;
  private readonly outermost: Search;

  constructor(readonly store: Store<T>) {
    this.space = store.space;
    this.ties = store.ties;
    this.random = store.streams.own;
    this.relations = new Relations(store.space.dimensions > 2, () =>
      store.tables.flatMap(({ handles }) => handles),
    );
    this.drafts = new Drafts(store);
    this.outermost = new Search(this);
  }

  table(kind: Kind<unknown>): T {
    return this.store.table(kind);
  }

  occupied(): Occupancy {
    return occupied(this.store);
  }

  /** A search that is not in use, in a world that shows every change so far. */
  search(): Search {
    this.sync();
    this.reads?.searched();
    return this.outermost.free();
  }

  /** Stores any axis that the actor has assigned. Call it before reading or writing the actor's vectors. */
  sync(): void {
    if (this.lent.size > 0) this.lent.writeBack(this.actor as Table);
  }

  /** One of the actor's vectors, whose axes it can assign. */
  lend(column: NumberColumn): Vector {
    this.dirty = true;
    return this.lent.lend(this.actor as Table, column);
  }

  /** Leaves a claim or an arrival for the stage's end. */
  defer<Item>(list: Item[], item: Item): void {
    list.push(item);
    this.dirty = this.deferring = true;
  }

  /** Starts a phase of a simultaneous stage, in which agents act on what they read in an earlier one. */
  beginPhase(): void {
    this.phaseStart = ++this.serial;
  }

  /** Ends a callback: stores what it changed, and forgets what it found. */
  finish(): void {
    if (this.drafts.fields.length > 0) this.drafts.finish();
    if (this.lent.size > 0) {
      // A write from a function that runs at the stage's end could not reach the field.
      if (this.deferring) this.lent.freeze();
      this.lent.finish(this.actor as Table);
    }
    this.relations.forget();
    this.dirty = this.deferring = false;
  }

  /** Ends a callback that has thrown. */
  discard(): void {
    this.drafts.discard();
    this.lent.discard();
    this.claims.length = this.arrivals.length = 0;
    this.ties.links?.discard();
    this.won.clear();
    this.finish();
  }
}

/** The turn of the run that is now stepping, if any, and how many models are building their definitions. */
export const running: { turn: Turn | undefined; building: number } = {
  turn: undefined,
  building: 0,
};

/** Calls a model's function, which sees a terrain as it begins, whatever other runs have done to it. */
export function building<T>(build: () => T): T {
  running.building++;
  try {
    return build();
  } finally {
    running.building--;
  }
}

/** The turn now being taken. `what` names the caller in the error if there is none. */
export function activeTurn(what: string): Turn {
  return (
    running.turn ??
    fail(`${what} works only inside a running model. Outside, read a snapshot or send a command.`)
  );
}
