import type { LastingDraft } from '../../base/lasting-draft.js';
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
