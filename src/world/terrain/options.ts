import { fail, inRange } from '../../base/errors.js';
import type { ShapeInput } from './shapes.js';

/** The options that all terrains take. */
export interface RouteOptions {
  /** How far routes stay from every obstacle: about an agent's radius. The default is 0. */
  clearance?: number;
  /** On a grid, what a diagonal step adds to a route, from 1 (the default) to 2. `Math.SQRT2` is its true length. */
  diagonal?: number;
}

/** The options of `obstacles()`. */
export interface ObstacleOptions extends RouteOptions {
  /** Shapes that can be opened and closed, by name. Each begins closed, unless it has `open: true`. */
  doors?: Readonly<Record<string, ShapeInput & { readonly open?: boolean }>>;
  /** Whether `moveToward` keeps each agent's route through a continuous space, which is far faster than asking in each call. The default is false. */
  keepRoutes?: boolean;
}

export const ROUTE_OPTIONS = {
  clearance: (clearance: number): number => checkClearance(clearance),
  diagonal: (cost: number, what: string): number => inRange(cost, what, 1, 2),
};

export const checkClearance = (clearance: number): number =>
  clearance === Infinity
    ? fail('The clearance must be finite.')
    : inRange(clearance, 'The clearance', 0);
