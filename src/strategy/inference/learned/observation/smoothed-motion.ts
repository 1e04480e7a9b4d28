/**
 * An agent's motion over longer times than one step, in which a tracker's jitter averages out and
 * loops show. For each span, a cascade of three exponential moving averages smooths its place, and
 * their differences give two velocities.
 */
import { log } from '../../../../base/math.js';
import { cosineOf, lengthOf, sineOf, type Point } from '../numerics/geometry.js';

/** The motion over one span. */
export interface SmoothedMotion {
  readonly velocity: Point;
  /** The logarithm of 1 + the speed, in units of the usual speed. */
  readonly speed: number;
  /** That speed beside the one over the next shorter span: a half on a straight line, less on a winding one. */
  readonly directness: number;
  readonly cosine: number;
  readonly sine: number;
}

const STAGES = 3;

/** The averages for an agent that has only just been seen. Each is a place and then its age. */
export const averagesAt = (place: Point, spans: readonly number[]): number[] =>
  spans.flatMap(() => Array.from({ length: STAGES }, () => [...place, 0]).flat());

/** The averages once the agent has reached `place`, `wait` ticks later. */
export function averagesAfter(
  before: readonly number[],
  place: Point,
  wait: number,
  spans: readonly number[],
): number[] {
  const width = place.length + 1;
  const averages = [...before];
  for (let k = 0, at = 0; k < spans.length; k++) {
    const part = wait / (wait + spans[k]);
    for (let stage = 0; stage < STAGES; stage++) {
      averages[at + place.length] += wait;
      for (let d = 0; d < width; d++, at++)
        averages[at] +=
          part * ((stage > 0 ? averages[at - width] : (place[d] ?? 0)) - averages[at]);
    }
  }
  return averages;
}

/** The motion over each span. `latest` is the speed of the last step, and `usual` the unit of speed. */
export function smoothedMotionsOf(
  averages: readonly number[],
  axes: number,
  latest: number,
  usual: number,
): SmoothedMotion[] {
  const width = axes + 1;
  const velocityAt = (at: number): number[] => {
    const time = usual * (averages[at + width + axes] - averages[at + axes]) || Infinity;
    const velocity: number[] = [];
    for (let d = at; d < at + axes; d++) velocity.push((averages[d] - averages[d + width]) / time);
    return velocity;
  };
  const smoothed: SmoothedMotion[] = [];
  for (let at = 0, finer = latest; at < averages.length; at += STAGES * width) {
    const [velocity, earlier] = [velocityAt(at), velocityAt(at + width)];
    const speed = lengthOf(velocity);
    smoothed.push({
      velocity,
      speed: log(1 + speed),
      directness: speed / (speed + finer + 1e-6),
      cosine: cosineOf(earlier, velocity),
      sine: sineOf(earlier, velocity),
    });
    finer = speed;
  }
  return smoothed;
}
