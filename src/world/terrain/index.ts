export type { Door } from './arrangement.js';
export { level, Level, type LevelOptions } from './levels/level.js';
export type { Legend } from './levels/sources.js';
export type { Tile } from './levels/tiles.js';
export { obstacles, Obstacles, type ObstacleOptions } from './obstacles.js';
export type { Surface } from './geometry.js';
export type { Shape, ShapeInput } from './shapes.js';
