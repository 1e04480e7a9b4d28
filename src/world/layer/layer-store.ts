import { NumberColumn } from '../storage/column.js';
import { SharedWrites } from '../storage/shared-writes.js';
import type { LayerGeometry } from './layer-geometry.js';

/** A layer's values in one run. */
export class LayerStore {
  readonly column: NumberColumn;
  readonly size: number;
  private shared: SharedWrites | undefined = undefined;
  private spare: Float64Array | undefined = undefined;
  private last: { values: Float64Array; raster: object } | undefined = undefined;
  /** The declaration that uses it. */
  owner: object | undefined = undefined;

  constructor(
    name: string,
    readonly geometry: LayerGeometry,
    /** The class that shows sealed values in a snapshot. */
    private readonly Sealed: new (geometry: LayerGeometry, values: Float64Array) => object,
  ) {
    this.size = geometry.size;
    this.column = new NumberColumn(name, { type: 'number', default: 0 });
    this.column.reserve(this.size);
  }

  /** The values as they stand. The result is the last one again if nothing has changed. */
  seal(): object {
    const values = this.column.seal(this.size);
    if (this.last?.values !== values)
      this.last = { values, raster: new this.Sealed(this.geometry, values) };
    return this.last.raster;
  }

  get writes(): SharedWrites {
    return (this.shared ??= new SharedWrites(this.size));
  }

  /** Room for the next values, while a function works them out from the present ones. */
  get next(): Float64Array {
    return (this.spare ??= new Float64Array(this.size));
  }
}
