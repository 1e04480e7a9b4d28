/**
 * A behaviour has two forms. As a decider, it is a function that returns a new vector. Its kernel
 * writes the force in place, and `drive`, `steer` and the combiners call that instead.
 */
import { fail, show } from '../../base/errors.js';
import { callable, checkOptions, oneName } from '../../base/options.js';
import type { Vector } from '../../base/vec.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import { decider, type DeciderTraits } from '../../streams/operators/decider.js';
import type { Agent } from '../../world/agent.js';
import { currentContext, type SteeringContext } from './context.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { Moving, Steering } from './types.js';

/** Sets `force` and returns true, or returns false for no opinion. `force` is zero on entry. */
export type Kernel<F = Moving, In = unknown> = (
  me: SteeringContext & { readonly self: Agent<F>; readonly input: In },
  force: MutableVec3,
) => boolean;

/** A behaviour in the form that runs. */
export interface SteeringPart {
  readonly name: string;
  readonly kernel: (me: SteeringContext, force: MutableVec3) => boolean;
}

const PART = Symbol('part');

/**
 * Makes a steering behaviour that allocates nothing. Every built-in one is made in this way, so
 * yours can be as fast. `traits` are those of `decider`; list in `parts` any decider that it calls.
 *
 * @example
 * const threat = findTarget(nearest(wolf));
 * const shun = steeringBehaviour('shun', (me, force) => {
 *   const found = threat(me);
 *   return found !== undefined && me.reach(force.copy(found.offset).resize(-me.maxSpeed));
 * });
 */
export function steeringBehaviour<F = Moving, In = unknown>(
  name: string,
  kernel: Kernel<F, In>,
  traits: Pick<DeciderTraits<F>, 'kind' | 'parts' | 'state'> = {},
): Steering<F, In> {
  oneName(name, 'The first argument of steeringBehaviour()');
  callable(kernel, `The kernel of "${name}"`);
  const later = undefined;
  checkOptions(traits, 'steeringBehaviour()', { kind: later, parts: later, state: later });
  const part = { name, kernel } as SteeringPart;
  const steering = (_: unknown, input: In): Vector | undefined => {
    const me = currentContext(`${name}()`);
    const outer = me.input;
    const force = new MutableVec3();
    // A decider between the body and this behaviour may have passed on another input.
    if (input !== outer) me.inputChanges++;
    me.input = input;
    const active = apply(part, me, force);
    if (input !== outer) me.inputChanges++;
    me.input = outer;
    return active ? force.plain(me.is3D) : undefined;
  };
  const { parts = [], ...rest } = traits as DeciderTraits;
  return Object.assign(decider(steering, { name, parts, ...rest }), { [PART]: part });
}

/** Any behaviour in the form that runs. `what` names the caller in errors. */
export function partOf(steering: unknown, what: string): SteeringPart {
  if (typeof steering !== 'function')
    fail(`${what} takes behaviours, such as seek(target), not ${show(steering)}.`);
  const name = steering.name || 'a custom behaviour';
  const kernel: SteeringPart['kernel'] = (me, out) => {
    const force = (steering as Steering<object>)(me.self, me.input);
    if (force === undefined) return false;
    if (!force || !Number.isFinite(out.read(force).dot(out)))
      fail(
        `In ${what}, ${name} must return a finite vector or undefined, not ${show(force)}.` +
          (typeof force === 'function' ? ` Call it first: ${name}().` : ''),
      );
    return true;
  };
  return (steering as { [PART]?: SteeringPart })[PART] ?? { name, kernel };
}

/** Runs a part, and tells whoever is inspecting what it asked for. */
export function apply(part: SteeringPart, me: SteeringContext, out: MutableVec3): boolean {
  // The vector is reused, so a kernel that adds to it would otherwise get another agent's force.
  const active: unknown = part.kernel(me, out.set(0, 0, 0));
  if (active !== true) return active === false ? false : refuseAnswer(part, active);
  if (inspected()) report(me, part.name, out);
  return true;
}

function refuseAnswer({ name }: SteeringPart, answer: unknown): never {
  return fail(
    `The kernel of "${name}" must return true once it has set its force, or false for no ` +
      `opinion, not ${show(answer)}.`,
  );
}

function report({ name, is3D }: SteeringContext, behaviour: string, force: MutableVec3): void {
  const size = force.length();
  // A force below 1e-9 is rounding error, and is shown as none.
  const summary = `${behaviour} asks for a force of ${size < 1e-9 ? 0 : +size.toPrecision(3)}`;
  explain({ by: 'steering', name, summary, detail: { behaviour, force: force.plain(is3D) } });
}
