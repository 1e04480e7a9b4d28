export * from './streams/index.js';
export * from './world/index.js';
