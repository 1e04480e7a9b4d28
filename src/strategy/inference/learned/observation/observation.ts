import type { Sighting } from '../../sighting.js';
import type { Point } from '../numerics/geometry.js';
import type { SmoothedMotion } from './smoothed-motion.js';

/** A sighting in standard units. A number that it lacks is NaN, and a name that it lacks is −1. */
export interface Observation {
  readonly seen: Sighting;
  /** The agent's place in `trails`, or −1 for something neutral. */
  readonly slot: number;
  /** Whether the agent has just taken that place. */
  readonly fresh: boolean;
  readonly gap: number;
  readonly place: Point | null;
  /** Its length is the logarithm of 1 + the speed, since speeds have long tails. */
  readonly velocity: Point | null;
  /** The speed, its change, and the cosine and sine of the turn. */
  readonly gait: Point | null;
  /** Its motion over each of the schema's spans. */
  readonly smoothed: readonly SmoothedMotion[] | null;
  /** From the middle of the team, or for a lone agent from where it started. */
  readonly offset: Point | null;
  readonly nearest: number;
  /** The length and width of the team. */
  readonly extent: Point | null;
  /** The cosine of the angle between its motion and the mean of its teammates'. */
  readonly alignment: number;
  readonly state: number;
  readonly event: number;
  readonly stateBefore: number;
  /** How long it had been in that earlier state, in usual gaps. */
  readonly stay: number;
  readonly eventBefore: number;
  /** In the order of `measuresOf`. */
  readonly measures: Point;
}
