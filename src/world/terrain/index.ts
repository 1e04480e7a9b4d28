export { obstacles, Obstacles, type ObstacleOptions, type Surface } from './obstacles.js';
export type { Circle, Polygon, Shape, ShapeInput, Wall } from './shapes.js';
