import { placeOf, type Located } from '../query/places.js';
import type { Space } from '../space/space.js';
import { checkCovered } from '../storage/fit-checks.js';
import { LayerGeometry } from './layer-geometry.js';
import { LayerStore } from './layer-store.js';

/** A layer's values in a snapshot. */
export class Raster {
  /** A copy of the values, row after row, and on a 3D grid level after level. */
  declare readonly values: readonly number[];
  /** How many cells there are along x. */
  readonly columns: number;
  /** How many there are along y. */
  readonly rows: number;
  /** The side of a cell, in units of the space. */
  readonly cellSize: number;
  readonly #values: Float64Array;
  readonly #geometry: LayerGeometry;

  static readonly #VALUES = {
    enumerable: true,
    get(this: Raster): number[] {
      return Array.from(this.#values);
    },
  };

  /** @internal */
  constructor(geometry: LayerGeometry, values: Float64Array) {
    this.columns = geometry.columns;
    this.rows = geometry.rows;
    this.cellSize = geometry.cellSize;
    this.#geometry = geometry;
    this.#values = values;
    Object.freeze(Object.defineProperty(this, 'values', Raster.#VALUES));
  }

  /** The value at a place, or where an agent is. */
  at(place: Located): number {
    return this.#values[this.#geometry.cellOf(placeOf(place))];
  }

  /** The total of all cells. */
  sum(): number {
    return this.#values.reduce((sum, value) => sum + value, 0);
  }

  /** How many cells pass `test`. */
  count(test: (value: number) => boolean): number {
    return this.#values.reduce((count, value) => count + +test(value), 0);
  }

  /** A copy of the values as a typed array. */
  toArray(): Float64Array {
    return this.#values.slice();
  }

  /** @internal The values themselves, which nothing outside the engine may hold. */
  $values(): Float64Array {
    return this.#values;
  }

  /** @internal These values as a layer of a run that goes on from the snapshot. */
  $restore(name: string, space: Space): LayerStore {
    const { length } = this.#values;
    const held = new LayerStore(name, new LayerGeometry(space, this.cellSize, length), Raster);
    checkCovered(name, length, held.size);
    held.column.load(this.#values);
    return held;
  }
}
