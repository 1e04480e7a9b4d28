import { placeOf, type Located } from '../query/places.js';
import type { LayerGeometry } from './layer-geometry.js';

/** @internal The values themselves, which nothing outside the world may hold. */
export let valuesOf: (raster: Raster) => Float64Array;

/** A layer's values in a snapshot. */
export class Raster {
  /** A copy of the values, row after row, and on a 3D grid level after level. */
  declare readonly values: readonly number[];
  readonly columns: number;
  readonly rows: number;
  readonly cellSize: number;
  readonly #values: Float64Array;
  readonly #geometry: LayerGeometry;

  static readonly #VALUES = {
    enumerable: true,
    get(this: Raster): number[] {
      return Array.from(this.#values);
    },
  };

  static {
    valuesOf = (raster) => raster.#values;
  }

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
}
