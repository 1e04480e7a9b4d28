import { immutable } from '../../base/plain.js';
import { LayerGeometry } from '../layer/layer-geometry.js';
import { Raster } from '../layer/raster.js';
import { sealedFrom } from '../links/link-log.js';
import { SealedLinkSets } from '../links/link-sets.js';
import type { Space } from '../space/space.js';
import { copyOf, type SnapshotData } from './data.js';
import { Population } from './population.js';
import { livePopulations, liveStates } from './records.js';
import { WorldSnapshot, type Tree } from './world-snapshot.js';

export type { SnapshotData };

// Stored data may hold links and layers, so `fromData` needs their code. A bundler keeps every static method
// of a class that is used, so the engine uses the base class, and only a program that imports this one pays.

/** The whole world at the end of one tick. It never changes. */
export class Snapshot extends WorldSnapshot {
  /** The snapshot that `toData` described. */
  static fromData(space: Space, data: SnapshotData): Snapshot {
    const { populations, layers, state, links = {}, ...header } = data;
    const rasters = layers.map(({ name, cellSize, values }) => [
      name,
      new Raster(new LayerGeometry(space, cellSize, values.length), values.slice()),
    ]);
    const states = liveStates(state);
    const groups = livePopulations(populations, states).map((data) => [
      data.kind,
      new Population(copyOf(data)),
    ]);
    const tree = {
      populations: Object.freeze(Object.fromEntries(groups)) as Tree['populations'],
      layers: Object.freeze(Object.fromEntries(rasters)) as Tree['layers'],
      state: immutable(states),
    };
    const sets = Object.entries(links).map(([name, set]) => sealedFrom(name, set));
    const sealed = sets.length > 0 ? new SealedLinkSets(sets) : undefined;
    return new WorldSnapshot(space, tree, sealed, immutable(header));
  }

  /** @internal */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof WorldSnapshot;
  }
}
