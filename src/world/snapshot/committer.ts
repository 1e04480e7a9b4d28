import { freeze, Immer } from 'immer';
import type { LayerStore } from '../storage/globals.js';
import type { Store } from '../storage/store.js';
import { columnsOf, Population } from './population.js';
import { Raster, valuesOf } from './raster.js';
import { Snapshot, type Tree } from './snapshot.js';

const NOTHING = Object.freeze({});
const NO_EVENTS = Object.freeze([]);
const EMPTY: Tree = { populations: NOTHING, layers: NOTHING, state: NOTHING };

/** Every leaf is frozen already, so only the branches need freezing. */
const trees = new Immer({ autoFreeze: false });

/**
 * Makes one run's snapshots. immer produces each one's tree from the last, with sealed columns and
 * frozen values as its leaves, so that the two share every branch that did not change.
 */
export class Committer {
  private tree = EMPTY;

  constructor(private readonly store: Store) {}

  /** Starts the next tree from nothing, since the store may no longer have all that the last one had. */
  reset(): void {
    this.tree = EMPTY;
  }

  commit(): Snapshot {
    const { store, tree: last } = this;
    const tree = (this.tree = trees.produce(last, (draft) => {
      const next = draft as Record<keyof Tree, Record<string, unknown>>;
      for (const table of store.tables) {
        const data = table.seal();
        const before = last.populations[data.kind];
        if (!before || columnsOf(before) !== data)
          next.populations[data.kind] = new Population(data);
      }
      for (const [name, layer] of store.layers)
        if (!shows(last.layers[name], layer))
          next.layers[name] = new Raster(layer.geometry, layer.column.seal(layer.size));
      for (const [name, { value }] of store.states)
        if (!Object.is(value, last.state[name]) || !(name in last.state)) next.state[name] = value;
    }));
    if (tree.populations !== last.populations) freeze(tree.populations);
    if (tree.layers !== last.layers) freeze(tree.layers);
    if (tree.state !== last.state) freeze(tree.state);
    return new Snapshot(store.space, tree, store.ties.seal(), {
      tick: store.tick,
      time: store.tick * store.step,
      events: store.events.length > 0 ? Object.freeze(store.events.splice(0)) : NO_EVENTS,
      seed: store.seed,
      firstSeed: store.firstSeed,
      nextId: store.nextId,
      streams: store.streams.seal(),
    });
  }
}

const shows = (raster: Raster | undefined, { column }: LayerStore): boolean =>
  raster !== undefined && valuesOf(raster) === column.sealed;
