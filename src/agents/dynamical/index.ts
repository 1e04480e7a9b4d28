export { activations, type Sample } from './activations.js';
export { pcm } from './cognition.js';
export { dynamics } from './dynamics.js';
export type { Equations, Formula } from './formula.js';
export type { Goal } from './goal.js';
export { advance, navigation, type Course, type NavigationOptions } from './navigation.js';
export type { Declarations, Dynamics, DynamicsOptions, DynamicsState, Mode } from './types.js';
export type { Variables } from './variables.js';
