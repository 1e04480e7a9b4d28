import { at } from '../../base/errors.js';
import { Obstacles } from '../../world/terrain/obstacles.js';
import type { ObstacleOptions } from '../../world/terrain/options.js';
import { shapeOf, type ShapeInput } from '../../world/terrain/shapes.js';
import { stretchesOf, type Feature, type FeatureOptions } from './geojson.js';

/** Which features become obstacles, and how wide they are. */
export interface MapObstacleOptions<P>
  extends FeatureOptions<P>, Pick<ObstacleOptions, 'clearance'> {
  /** With this, lines are walls of that thickness in metres. Otherwise they are left out. */
  thickness?: number;
  /** With this, points are discs of that radius in metres. Otherwise they are left out. */
  radius?: number;
}

/** Polygons as obstacles, with lines as walls and points as discs if they are given a size. */
export function obstaclesOf<P>(
  features: readonly Feature<P>[],
  { thickness, radius, clearance = 0 }: MapObstacleOptions<P>,
): Obstacles {
  const shapes = features.flatMap(({ place, points, lines, polygons }) => {
    const inputs: ShapeInput[] = [
      ...polygons.map(([outline, ...holes]) => ({ points: outline, holes })),
      ...(thickness === undefined
        ? []
        : lines.flatMap(stretchesOf).map((ends) => ({ ...ends, thickness }))),
      ...(radius === undefined ? [] : points.map((centre) => ({ centre, radius }))),
    ];
    return at(place, () => inputs.map((input) => shapeOf(input, 'it')));
  });
  return new Obstacles({ identity: { changed: false }, shapes, doors: [], clearance, diagonal: 1 });
}
