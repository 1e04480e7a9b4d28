export { obstacles, Obstacles, type ObstacleOptions, type Surface } from './obstacles.js';
export type { Shape, ShapeInput } from './shapes.js';
