import type { Terrain } from '../space/space.js';
import type { Obstacles } from './obstacles.js';

/** The terrain, if it is Pincer's own, which answers exactly. `instanceof` would put it in every bundle. */
export const exactly = (terrain: Terrain | undefined): Obstacles | undefined =>
  terrain?.identity && 'near' in terrain ? (terrain as Obstacles) : undefined;
