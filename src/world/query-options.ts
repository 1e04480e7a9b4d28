/** The options of a query of agents that have the fields `F`. A test is given each as an `Other`. */
import type { Random } from '../base/random.js';
import type { Vector } from '../base/vec.js';
import type { Given } from './agent-data.js';
import type { AnyVia } from './query/traversal.js';

/** The options that a query takes with or without a place. */
export interface QueryOptions<F, Other> {
  /** Values that their fields must equal, or a test. */
  where?: Given<F> | ((other: Other) => boolean);
  /** Which of several equals counts as nearest, least or greatest. The default is the lowest id. */
  ties?: 'id' | 'random';
  /** The stream to draw from, in place of the asker's. */
  random?: Random;
}

/** The options of a query from a place. */
export interface PlacedOptions<F, Other> extends QueryOptions<F, Other> {
  /** The greatest distance, inclusive. By default there is no limit. */
  within?: number;
  /** The links that must lead to them, such as `friends` or `follows.reversed`. */
  via?: AnyVia;
  /** A field in which they must equal the asker, such as `'team'`. */
  same?: keyof F & string;
  /** A field in which they must differ from the asker. */
  different?: keyof F & string;
  /** The whole angle of view in radians, centred on `facing`. By default it sees all round. */
  fov?: number;
  /** An angle or a vector. By default, the asker's `heading` field, or else its `velocity`. */
  facing?: number | Vector;
  /** Whether the terrain must leave a line of sight to them. The default is false. */
  visible?: boolean;
  /** Keep only this many, the nearest first. By default all are kept. */
  limit?: number;
}
