export * from './agents/fsa/index.js';
export * from './streams/index.js';
export * from './world/index.js';
