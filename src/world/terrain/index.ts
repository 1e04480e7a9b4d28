export type { Door } from './arrangement.js';
export { level, type Level, type LevelOptions } from './levels/level.js';
export type { Legend } from './levels/sources.js';
export type { Tile } from './levels/tiles.js';
export { obstacles } from './make-obstacles.js';
export type { Obstacles } from './obstacles.js';
export type { ObstacleOptions } from './options.js';
export type { Surface } from './geometry.js';
export type { Shape, ShapeInput } from './shapes.js';
