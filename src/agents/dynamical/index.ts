export { activations, type Sample } from './activations.js';
export { pcm } from './cognition.js';
export { dynamics } from './dynamics.js';
export type { Goal } from './learning.js';
export { advance, navigation, type Course, type NavigationOptions } from './navigation.js';
export type {
  Declarations,
  Dynamics,
  DynamicsOptions,
  Equations,
  Formula,
  Mode,
  Variables,
} from './types.js';
