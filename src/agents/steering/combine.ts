/** Ways to make one behaviour of several. Each result is a behaviour, so they nest. */
import { fail } from '../../base/errors.js';
import { apply, steeringBehaviour, partOf, type SteeringPart } from './behaviour.js';
import { finite, Parameter, share, type NumberCheck } from './parameter.js';
import type { Given, Moving, Steering } from './types.js';

/** A behaviour, or a number and a behaviour. The number is 1 if it is left out. */
export type Weighted<F, In> = Steering<F, In> | readonly [Given<number, F, In>, Steering<F, In>];

/** Inside `kind.does` the types come from the chain, and outside it from the parts. */
interface Combiner {
  <F extends Moving, In>(...parts: Weighted<NoInfer<F>, NoInfer<In>>[]): Steering<F, In>;
  <F extends Moving, In>(...parts: Weighted<F, In>[]): Steering<F, In>;
}

/**
 * The weighted sum of the forces. Opposite forces can cancel, so put what must not fail in a
 * `priority` or a `budget`.
 *
 * @example blend([2, separation(mates)], alignment(mates), cohesion(mates))
 */
export const blend: Combiner = <F, In>(...parts: Weighted<F, In>[]): Steering<F, In> =>
  summed('blend', parts, false);

/** Adds the weighted forces in order, until their sizes have used up the body's `maxForce`. */
export const budget: Combiner = <F, In>(...parts: Weighted<F, In>[]): Steering<F, In> =>
  summed('budget', parts, true);

/** The weighted force of the first behaviour that has an opinion. The rest are not run. */
export const priority: Combiner = <F, In>(...parts: Weighted<F, In>[]): Steering<F, In> => {
  const entries = entriesOf(parts, 'priority()', 'A weight', finite);
  return steeringBehaviour(
    'priority',
    (me, out) => {
      const { lost } = me;
      for (const { part, number } of entries) {
        const weight = number.of(me);
        const lostBefore = me.lost;
        if (weight === 0 || !apply(part, me, out)) continue;
        // It stands in for an earlier part that found no route.
        if (lostBefore) me.lost = lost;
        out.scale(weight);
        return true;
      }
      return false;
    },
    { parts: parts.flat() },
  );
};

/**
 * Like `priority`, but each behaviour is tried only with its probability. Momentum blends the
 * forces over time, for about the cost of one behaviour a tick.
 *
 * @example dither([0.9, avoidObstacles()], [0.5, separation(mates)], wander())
 */
export const dither: Combiner = <F, In>(...parts: Weighted<F, In>[]): Steering<F, In> => {
  const entries = entriesOf(parts, 'dither()', 'A probability', share);
  return steeringBehaviour(
    'dither',
    (me, out) => {
      for (const { part, number } of entries)
        if (me.self.random.chance(number.of(me)) && apply(part, me, out)) return true;
      return false;
    },
    { parts: parts.flat() },
  );
};

function summed<F, In>(name: string, parts: Weighted<F, In>[], capped: boolean): Steering<F, In> {
  const entries = entriesOf(parts, `${name}()`, 'A weight', finite);
  return steeringBehaviour(
    name,
    (me, out) => {
      let x = 0;
      let y = 0;
      let z = 0;
      let left = me.maxForce;
      let active = false;
      for (let i = 0; i < entries.length && left > 0; i++) {
        const weight = entries[i].number.of(me);
        if (weight === 0 || !apply(entries[i].part, me, out)) continue;
        out.scale(weight);
        if (capped) {
          const asked = out.length();
          out.limit(left);
          left -= asked;
        }
        x += out.x;
        y += out.y;
        z += out.z;
        active = true;
      }
      out.set(x, y, z);
      return active;
    },
    { parts: parts.flat() },
  );
}

function entriesOf<F, In>(
  parts: Weighted<F, In>[],
  what: string,
  number: string,
  check: NumberCheck,
): { part: SteeringPart; number: Parameter }[] {
  if (parts.length === 0) fail(`${what} needs at least one behaviour.`);
  return parts.map((entry) => {
    const [given, steering] = Array.isArray(entry) ? (entry as [number, unknown]) : [1, entry];
    if (Array.isArray(entry) && (entry.length !== 2 || typeof steering === 'number'))
      fail(`${what} takes each behaviour as an argument, alone or as [number, behaviour].`);
    return {
      part: partOf(steering, what),
      number: new Parameter(given, `${number} in ${what}`, check),
    };
  });
}
