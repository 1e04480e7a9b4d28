/** What one run stores for the whole world, and not for any agent. */
import type { LastingDraft } from '../../base/lasting-draft.js';
import type { LayerGeometry } from '../layer/layer-geometry.js';
import { NumberColumn } from './column.js';
import { SharedWrites } from './shared-writes.js';

/** A state's value in one run. */
export class StateValue {
  /** The value at the start of the stage. */
  seen: unknown;
  readonly writes = new SharedWrites(1);
  /** The changes that recipes have made to `value` in this stage, if any. */
  draft: LastingDraft | undefined = undefined;
  /** Whether a recipe is running. */
  revising = false;
  /** The declaration that uses it. */
  owner: object | undefined = undefined;

  constructor(
    readonly name: string,
    public value: unknown,
  ) {
    this.seen = value;
  }
}

/** A layer's values in one run. */
export class LayerStore {
  readonly column: NumberColumn;
  readonly size: number;
  private shared: SharedWrites | undefined = undefined;
  private spare: Float64Array | undefined = undefined;
  /** The declaration that uses it. */
  owner: object | undefined = undefined;

  constructor(
    name: string,
    readonly geometry: LayerGeometry,
  ) {
    this.size = geometry.size;
    this.column = new NumberColumn(name, { type: 'number', default: 0 });
    this.column.reserve(this.size);
  }

  get writes(): SharedWrites {
    return (this.shared ??= new SharedWrites(this.size));
  }

  /** Room for the next values, while a function works them out from the present ones. */
  get next(): Float64Array {
    return (this.spare ??= new Float64Array(this.size));
  }
}
