/**
 * To users a behaviour is a function that returns a new vector. Each built-in one also has a
 * kernel, which writes its force in place, and which the other built-in parts call instead.
 */
import { decider } from '../../streams/operators/decider.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import { fail, show } from '../../base/errors.js';
import type { Vector } from '../../base/vec.js';
import { current, type SteeringContext } from './context.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { Steering } from './types.js';

/** Writes a force to `out`, or returns false for no opinion. */
export type Kernel = (me: SteeringContext, out: MutableVec3) => boolean;

export interface Part {
  readonly name: string;
  readonly kernel: Kernel;
}

const builtIn = new WeakMap<object, Part>();

/** The behaviour that `kernel` works out. `parts` are the callbacks whose needs it takes on. */
export function behaviour<F, In>(
  name: string,
  kernel: Kernel,
  ...parts: unknown[]
): Steering<F, In> {
  const part = { name, kernel };
  const steering = (_: unknown, input: In): Vector | undefined => {
    const me = current(`${name}()`);
    const outer = me.input;
    const force = new MutableVec3();
    // A decider between the body and this behaviour may have passed on another input.
    if (input !== outer) me.turn++;
    me.input = input;
    const active = apply(part, me, force);
    if (input !== outer) me.turn++;
    me.input = outer;
    return active ? force.plain(me.is3D) : undefined;
  };
  builtIn.set(steering, part);
  return decider(steering, { parts });
}

/** The kernel of any behaviour. `what` names the caller in errors. */
export function partOf(steering: unknown, what: string): Part {
  if (typeof steering !== 'function')
    fail(`${what} takes behaviours, such as seek(target), not ${show(steering)}.`);
  const name = steering.name || 'a custom behaviour';
  const kernel: Kernel = (me, out) => {
    const force = (steering as Steering<object>)(me.self, me.input);
    if (force === undefined) return false;
    if (!force || !Number.isFinite(out.read(force).dot(out)))
      fail(
        `In ${what}, ${name} must return a finite vector or undefined, not ${show(force)}.` +
          (typeof force === 'function' ? ` Call it first: ${name}().` : ''),
      );
    return true;
  };
  return builtIn.get(steering) ?? { name, kernel };
}

/** Runs a part, and tells whoever is inspecting what it asked for. */
export function apply(part: Part, me: SteeringContext, out: MutableVec3): boolean {
  const active = part.kernel(me, out);
  if (active && inspected()) report(part.name, out.plain(me.is3D), out.length());
  return active;
}

function report(behaviour: string, force: Vector, size: number): void {
  // Anything smaller is what rounding leaves of no force.
  const summary = `${behaviour} asks for a force of ${size < 1e-9 ? 0 : +size.toPrecision(3)}`;
  explain({ by: 'steering', summary, detail: { behaviour, force } });
}
