export { alignment, avoidAgents, cohesion, queue, separation } from './behaviours/flocking.js';
export { followPath, navigate, stayOnPath, type Path } from './behaviours/paths.js';
export {
  evade,
  followLeader,
  interpose,
  offsetPursuit,
  pursue,
  type Tracker,
} from './behaviours/pursuit.js';
export { contain, followFlow, wander, type Flow } from './behaviours/roaming.js';
export { avoidObstacles, followWall, hide } from './behaviours/terrain.js';
export { arrive, circle, cruise, face, flee, matchVelocity, seek } from './behaviours/tracking.js';
export { body, pointMass, vehicle, type Body, type BodyOptions } from './bodies.js';
export { blend, budget, dither, priority, type Weighted } from './combine.js';
export { byDistance, formation, inOrder, type Assignment } from './formation.js';
export { explicitEuler, semiImplicitEuler, trapezoid, type Integrator } from './integrators.js';
export { forceToward, steered } from './mover.js';
export { claw, column, line, ring, wedge, type Pattern } from './patterns.js';
export { polarization } from './polarization.js';
export { intercept, linear, noPrediction, quadratic, type Predictor } from './predictors.js';
export { drive, move, steer, type Motion } from './steer.js';
export type {
  BodyState,
  Given,
  Headed,
  Moving,
  Neighbours,
  Quarry,
  Steering,
  Target,
  Thing,
} from './types.js';
