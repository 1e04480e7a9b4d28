export { activations, type Sample } from './activations.js';
export type { Switch } from './automaton.js';
export { pcm } from './cognition.js';
export { dynamics } from './dynamics.js';
export type { Goal } from './learning.js';
export { advance, navigation, type Course, type NavigationOptions } from './navigation.js';
export type { Disc, Spot } from './repellers.js';
export type {
  Declarations,
  Declared,
  Dynamics,
  DynamicsOptions,
  Equations,
  FieldName,
  Formula,
  Measure,
  Mode,
  Transition,
  Variables,
} from './types.js';
