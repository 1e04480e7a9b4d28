import { fail, show, trueOrFalse } from '../../base/errors.js';
import { checkOptions, keyed } from '../../base/options.js';
import { isRecord } from '../../base/plain.js';
import { Obstacles } from './obstacles.js';
import { ROUTE_OPTIONS, type ObstacleOptions } from './options.js';
import { middleOf, shapeOf, type ShapeInput } from './shapes.js';

/**
 * Shapes that block sight and routes.
 *
 * @example
 * const rocks = obstacles([{ centre: { x: 50, y: 50 }, radius: 8 }], { clearance: 1 });
 * continuous({ size: [100, 100], terrain: rocks });
 */
export function obstacles(shapes: readonly ShapeInput[], options: ObstacleOptions = {}): Obstacles {
  checkOptions(options, 'obstacles()', { ...ROUTE_OPTIONS, doors: keyed, keepRoutes: trueOrFalse });
  const { clearance = 0, diagonal = 1, doors = {}, keepRoutes = false } = options;
  if (!Array.isArray(shapes))
    fail('obstacles() takes a list of shapes, such as [{ centre: { x: 5, y: 5 }, radius: 2 }].');
  return new Obstacles({
    identity: { changed: false },
    shapes: shapes.map((shape: ShapeInput, i) => shapeOf(shape, `Obstacle ${i}`)),
    doors: Object.entries(doors).map(([name, door]) => {
      const what = `Door "${name}"`;
      if (!isRecord(door)) fail(`${what} must be a shape, not ${show(door)}.`);
      const { open = false, ...input } = door;
      const shape = shapeOf(input, what);
      trueOrFalse(open, `${what}: "open"`);
      return { name, open, position: middleOf(shape), shapes: Object.freeze([shape]) };
    }),
    clearance,
    diagonal,
    keepsRoutes: keepRoutes,
  });
}
