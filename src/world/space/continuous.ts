import { checkKeys, fail, whole } from '../../base/errors.js';
import type { Random } from '../../base/random.js';
import { BucketIndex } from './bucket-index.js';
import { checkSize, type SpaceOptions } from './options.js';
import { Space, type Place, type Terrain } from './space.js';
import type { Index, Positions } from './spatial-index.js';

/** The options of `continuous()`. */
export interface ContinuousOptions extends Pick<SpaceOptions, 'origin' | 'wrap'> {
  /** `[width, height]` or `[width, height, depth]`. Without it the space has no edges. */
  size?: readonly number[];
  /** For a space with no size: 2 (the default) or 3. */
  dimensions?: 2 | 3;
  /** What blocks sight and movement. By default nothing does. */
  terrain?: Terrain;
}

/**
 * A space in which an agent can be at any point.
 *
 * @example continuous({ size: [150, 150], wrap: true })
 */
export function continuous(options: ContinuousOptions = {}): Space {
  checkKeys(options, ['size', 'dimensions', 'origin', 'wrap', 'terrain'], 'continuous()');
  const { size, dimensions = 2, wrap, origin } = options;
  whole(dimensions, 'The dimensions of continuous()', 2, 3);
  if (size && options.dimensions !== undefined && dimensions !== size.length)
    fail(`continuous() has ${dimensions} dimensions, so its size needs ${dimensions} numbers.`);
  if (size) checkSize(size, 'continuous()');
  else if (wrap) fail('A space that wraps needs a size, such as [100, 100].');
  else if (origin) fail('A space with an origin needs a size, such as [100, 100].');
  return new Continuous(size ?? Array<number>(dimensions).fill(Infinity), options);
}

/** Up to this many agents, measuring them all is as quick as an index. */
const SCAN_UP_TO = 24;

/** A space of points with straight lines between them. */
export class Continuous extends Space {
  readonly type = 'continuous';
  private lastRadius = NaN;
  private lastCellSize = NaN;

  constructor(size: readonly number[], options: ContinuousOptions) {
    super(size, false, options);
  }

  randomPlace(random: Random): Place {
    if (this.width === Infinity)
      fail('A space with no size has no random place. Give the model continuous({ size }).');
    const x = this.left + random.next() * this.width;
    const y = this.bottom + random.next() * this.height;
    return this.placeAt(x, y, this.dimensions > 2 ? this.floor + random.next() * this.depth : 0);
  }

  /** The cell size: a power of two, so that radii which vary from agent to agent share an index. */
  indexKey(radius: number, count: number): number {
    if (count <= SCAN_UP_TO || radius > 1e100) return NaN;
    if (radius !== this.lastRadius) {
      let size = 1;
      while (size < radius / Math.SQRT2) size *= 2;
      while (size >= radius * Math.SQRT2 && size > 1e-6) size /= 2;
      this.lastRadius = radius;
      this.lastCellSize = size;
    }
    return this.lastCellSize;
  }

  createIndex(positions: Positions, cellSize: number): Index {
    return new BucketIndex(positions, this, cellSize);
  }
}
