import { MutableVec3 } from './mutable-vec3.js';
import type { Thing } from './types.js';

/** A target, as found in this turn. The object is reused, so copy what you keep. */
export class FoundTarget {
  /** Its coordinates, as they were given. */
  readonly place = new MutableVec3();
  /** The shortest vector from the steered body to it. This alone may be changed. */
  readonly offset = new MutableVec3();
  /** In units a second. It is zero for a target that has none. */
  readonly velocity = new MutableVec3();
  /** @internal Zero, unless a predictor needs it. */
  readonly acceleration = new MutableVec3();
  /** The agent or other thing. It is absent if the target is a bare point. */
  thing: Thing | undefined = undefined;
}
