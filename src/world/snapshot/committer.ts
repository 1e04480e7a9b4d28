import { freeze, Immer } from 'immer';
import type { SealedLinkSets } from '../links/link-sets.js';
import type { Store } from '../storage/store.js';
import { columnsOf, Population } from './population.js';
import type { Raster } from '../layer/raster.js';
import { WorldSnapshot, type Tree } from './world-snapshot.js';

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
  private last: WorldSnapshot | undefined;

  constructor(private readonly store: Store) {}

  /** Starts the next tree from nothing, since the store may no longer have all that the last one had. */
  reset(): void {
    this.tree = EMPTY;
  }

  commit(): WorldSnapshot {
    const { store, tree: last } = this;
    const populations: NewLeaves<Population> = [];
    for (const table of store.tables) {
      const data = table.seal();
      const before = last.populations[data.kind];
      if (!before || columnsOf(before) !== data)
        populations.push([data.kind, new Population(data)]);
    }
    const layers: NewLeaves<Raster> = [];
    for (const [name, layer] of store.layers) {
      const raster = layer.seal() as Raster;
      if (raster !== last.layers[name]) layers.push([name, raster]);
    }
    const state: NewLeaves<unknown> = [];
    for (const [name, { value }] of store.states)
      if (!Object.is(value, last.state[name]) || !(name in last.state)) state.push([name, value]);
    const tree = (this.tree = {
      populations: revised(last.populations, populations),
      layers: revised(last.layers, layers),
      state: revised(last.state, state),
    });
    const links = store.ties.links?.seal() as SealedLinkSets | undefined;
    const parts = {
      tick: store.tick,
      time: store.tick * store.step,
      events: store.events.length > 0 ? Object.freeze(store.events.splice(0)) : NO_EVENTS,
      seed: store.seed,
      firstSeed: store.firstSeed,
      nextId: store.nextId,
      streams: store.streams.seal(),
    };
    return (this.last = new WorldSnapshot(store.space, tree, links, parts, this.last));
  }
}

type NewLeaves<Leaf> = [name: string, leaf: Leaf][];

/** Drafting one branch at a time saves a draft of the root, which is a quarter of an empty tick. */
function revised<Leaf, Branch extends Readonly<Record<string, Leaf | undefined>>>(
  branch: Branch,
  changes: NewLeaves<Leaf>,
): Branch {
  if (changes.length === 0) return branch;
  return freeze(
    trees.produce(branch, (draft) => {
      for (const [name, leaf] of changes) (draft as Record<string, Leaf>)[name] = leaf;
    }),
  );
}
