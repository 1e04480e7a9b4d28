/** Tasks, ordered by their intentions, and the physical-cognitive multiplier. */
import { asin, exp } from '../../base/math.js';
import type { RegisterFrame } from './frame.js';
import { LIMIT } from './scope.js';

/**
 * The physical-cognitive multiplier: `1 + boost` for an agent at its target that is not turning,
 * falling toward 1 as either number grows. `falloff` says how fast.
 *
 * @example multiplier: (v) => pcm(v.turning, v.distance, 0.5, 0.2)
 */
export const pcm = (turnRate: number, distance: number, boost: number, falloff: number): number =>
  1 + boost * (2 / Math.PI) * asin(exp(-falloff * (Math.abs(turnRate) + Math.abs(distance))));

/** A mode that has an intention. */
export interface Task {
  readonly mode: number;
  /** The register of its intention. */
  readonly intention: number;
}

/**
 * The tasks in order of priority. The sequencing intention "A before B" is iA − iB, and a task's
 * priority is the sum of those that put it first: n·iA − Σi, which sorts as iA does.
 */
export const sequence = (tasks: readonly Task[], r: Float64Array): Task[] =>
  [...tasks].sort((a, b) => r[b.intention] - r[a.intention]);

/** The first of `sequence`. */
export function strongest(tasks: readonly Task[], r: Float64Array): Task {
  let best = tasks[0];
  for (let i = 1; i < tasks.length; i++)
    if (r[tasks[i].intention] > r[best.intention]) best = tasks[i];
  return best;
}

/** The guard that holds when the intention to do some task before `own` passes `margin`. */
export const overtaken =
  (own: number, tasks: readonly Task[], margin: number) =>
  ({ registers: r }: RegisterFrame): number =>
    +(r[strongest(tasks, r).intention] - r[own] > margin);

/** The guard that ends a task. With no intention left to speak of, the agent stays where it is. */
export const finished =
  (done: (frame: RegisterFrame) => number, tasks: readonly Task[], margin: number) =>
  (frame: RegisterFrame): number =>
    done(frame) && +(frame.registers[strongest(tasks, frame.registers).intention] > margin - LIMIT);
