import { lent } from '../base/plain.js';
import type { World } from './agent.js';
import { cellVerbs } from './query/cell-verbs.js';
import { randomPlace } from './query/places.js';
import { Committer } from './snapshot/committer.js';
import type { Snapshot } from './snapshot/snapshot.js';
import { dataOf, linksOf } from './snapshot/world-snapshot.js';
import type { SolidBodies } from './solid/solid-bodies.js';
import type { Solid } from './solid/solid.js';
import type { Space } from './space/space.js';
import { closeDraft } from './state.js';
import { Store } from './storage/store.js';
import { settleClaims } from './turn/claims.js';
import { settleArrivals } from './turn/moves.js';
import { handleClassOf } from './turn/handle.js';
import { LiveTable, type Handle } from './turn/live-table.js';
import { running, Turn } from './turn/turn.js';
import { LiveWorld } from './world.js';

/** One run's world. It opens and closes stages and turns, and commits the snapshots. */
export class Runtime {
  readonly store: Store<LiveTable>;
  readonly turn: Turn<LiveTable>;
  readonly world: World;
  private readonly committer: Committer;
  readonly solids: SolidBodies | undefined;
  private readonly lends = (vector: object): boolean => this.turn.lent.has(vector);

  constructor(space: Space, step: number, seed: string, solids: readonly Solid[] = []) {
    this.store = new Store(space, step, seed, (kind) => {
      const table = new LiveTable(kind, this.turn, handleClassOf);
      this.solids?.adopt(table);
      return table;
    });
    this.solids = solids[0]?.enforce(solids, this.store);
    this.turn = new Turn(this.store);
    this.world = this.turn.world = new LiveWorld(this.turn) as unknown as World;
    this.committer = new Committer(this.store);
  }

  /** Calls `work` with this as the world now stepping, also from inside another run's tick. */
  within<T>(work: () => T): T {
    const { turn, store } = this;
    const outer = running.turn;
    const outerLends = lent.has;
    running.turn = turn;
    lent.has = this.lends;
    turn.stepping = true;
    try {
      return work();
    } finally {
      turn.stepping = false;
      running.turn = outer;
      lent.has = outerLends;
      for (let i = 0; i < store.tables.length; i++) store.tables[i].close();
    }
  }

  /** Starts a stage. */
  begin(sequential: boolean): void {
    this.openWorld();
    this.store.begin(sequential);
    this.turn.beginPhase();
    this.turn.stageStart = this.turn.phaseStart;
  }

  /** Starts an agent's turn. */
  open(table: LiveTable, row: number): Handle {
    table.beginTurn(row);
    return table.handles[row] ?? table.createHandlesAround(row);
  }

  /** Starts a turn that is no agent's. */
  openWorld(): void {
    const { turn } = this;
    if (turn.dirty) turn.finish();
    turn.actor?.leave();
    turn.actor = undefined;
    turn.random = this.store.streams.own;
  }

  /** Ends a stage: settles its moves, links and claims, and clears away the dead. */
  end(): void {
    const { store, turn } = this;
    if (turn.dirty) turn.finish();
    if (store.occupancy.counting && !store.sequential)
      cellVerbs(store.space, 'A stage').settleCells(store, () => randomPlace(turn, true));
    if (!store.sequential && store.ties.any) this.settleTies();
    this.settleSolids();
    if (turn.claims.length > 0 || turn.arrivals.length > 0) {
      this.begin(true);
      const open = (table: LiveTable, row: number): Handle => this.open(table, row);
      settleArrivals(turn, open);
      settleClaims(turn, open);
      this.settleSolids();
    }
    if (turn.won.size > 0) turn.won.clear();
    this.openWorld();
    this.flush();
    for (let i = 0; i < store.tables.length; i++) {
      const table = store.tables[i];
      if (table.deaths === 0) continue;
      store.ties.links?.compact(table);
      table.compact();
    }
  }

  /** Stores every change so far, and so throws if one of them cannot be stored. */
  flush(): void {
    const { store, turn } = this;
    if (turn.dirty) turn.finish();
    if (store.drafted.size === 0) return;
    for (const held of store.drafted) closeDraft(held, store);
    store.drafted.clear();
  }

  /** After a command or an event, gives solid bodies the radii that it wrote. It throws if one cannot have its own. */
  resizeSolids(): void {
    if (this.solids === undefined) return;
    this.openWorld();
    this.solids.resize();
  }

  commit(): Snapshot {
    return this.committer.commit();
  }

  /** Replaces everything with the contents of `snapshot`. Under another seed, the streams restart. */
  restore(snapshot: Snapshot): void {
    const { store } = this;
    const { populations, state, streams } = dataOf(snapshot);
    this.turn.discard();
    this.openWorld();
    for (const table of store.tables) table.close();
    store.tick = snapshot.tick;
    store.firstSeed = snapshot.firstSeed;
    store.nextId = snapshot.nextId;
    store.streams.restore(snapshot.seed === store.seed ? streams : undefined);
    if (store.chronological) store.now = snapshot.time;
    store.load(populations, snapshot.layers, state, linksOf(snapshot));
    if (snapshot.seed !== store.seed)
      for (const timetable of store.timetables) timetable.reseed?.();
    this.solids?.restored();
    this.committer.reset();
  }

  private settleSolids(): void {
    if (this.solids === undefined) return;
    this.openWorld();
    this.solids.settle(() => this.begin(true));
  }

  /** After a simultaneous stage, makes its changes to links, and undoes the ties of those who died in it. */
  private settleTies(): void {
    const { store } = this;
    this.begin(true);
    store.ties.links?.settle();
    for (const table of store.tables) for (const row of table.dying) store.ties.release(table, row);
  }
}
