export { alignment, avoidAgents, cohesion, separation } from './behaviours/flocking.js';
export type { SeparationOptions, SpacingOptions } from './behaviours/flocking.js';
export { followPath, stayOnPath } from './behaviours/paths.js';
export type { CorridorOptions, Path, PathOptions } from './behaviours/paths.js';
export { evade, followLeader, interpose, offsetPursuit, pursue } from './behaviours/pursuit.js';
export type { InterposeOptions, LeaderOptions, PursuitOptions } from './behaviours/pursuit.js';
export { queue, type QueueOptions } from './behaviours/queue.js';
export { contain, followFlow, wander } from './behaviours/roaming.js';
export type { ContainOptions, Flow, FlowOptions, WanderOptions } from './behaviours/roaming.js';
export { navigate, type NavigateOptions } from './behaviours/navigate.js';
export { avoidObstacles, followWall, hide } from './behaviours/terrain.js';
export type { AvoidOptions, HideOptions, WallOptions } from './behaviours/terrain.js';
export { arrive, circle, cruise, face, flee, matchVelocity, seek } from './behaviours/tracking.js';
export type { ArriveOptions, CircleOptions, FleeOptions } from './behaviours/tracking.js';
export { body, pointMass, vehicle, type Body, type BodyOptions } from './bodies.js';
export { blend, budget, dither, priority, type Weighted } from './combine.js';
export { byDistance, formation, inOrder } from './formation.js';
export type { Assignment, FormationOptions } from './formation.js';
export { explicitEuler, semiImplicitEuler, trapezoid, type Integrator } from './integrators.js';
export { steeringBehaviour } from './behaviour.js';
export { forceToward, steered, type SteeringContext } from './context.js';
export type { FoundTarget } from './found-target.js';
export { MutableVec3 } from './mutable-vec3.js';
export type { NeighbourColumn } from './neighbour-column.js';
export type { Neighbourhood } from './neighbourhood.js';
export { findNeighbours, type NeighbourFinder } from './neighbours.js';
export { claw, column, line, ring, wedge, type Pattern } from './patterns.js';
export { pedestrian, type PedestrianOptions } from './pedestrian.js';
export { polarization } from './polarization.js';
export { intercept, linear, noPrediction, quadratic } from './predictors.js';
export type { Predictor, PredictorOptions } from './predictors.js';
export { drive, move, steer } from './steer.js';
export { findTarget, type TargetFinder } from './targets.js';
export type {
  BodyState,
  Headed,
  Motion,
  Moving,
  MovingThing,
  Neighbours,
  Quarry,
  Steering,
  SteeringState,
  Target,
  Thing,
} from './types.js';
