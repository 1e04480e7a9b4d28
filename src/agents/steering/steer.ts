import { fail } from '../../base/errors.js';
import { checkArity, checkOptions } from '../../base/options.js';
import type { Recall, Stateful } from '../../streams/operators/decider-state.js';
import { aKind, decider, traitsOf, type Decider } from '../../streams/operators/decider.js';
import type { Agent } from '../../world/agent.js';
import { isLive, tableOf, type LiveTable } from '../../world/internal.js';
import { checkName, type Kind } from '../../world/kind.js';
import type { Body } from './bodies.js';
import { SteeringDriver } from './driver.js';
import { GuardedMotion, OnceATick } from './once-a-tick.js';
import type { Headed, Motion, Moving, Steering, SteeringState } from './types.js';

/** The forms of `drive` and `steer`. With no kind, the types come from the chain around it, or else from its parts. */
export interface Steerer<Out> {
  <F extends Moving, In>(
    body: Body<NoInfer<F>>,
    behaviour: Steering<NoInfer<F>, NoInfer<In>>,
  ): Decider<F, In, Out> & Stateful<SteeringState>;
  <F extends Moving, In>(
    body: Body<F>,
    behaviour: Steering<F, In>,
  ): Decider<F, In, Out> & Stateful<SteeringState>;
  <F extends Moving, In>(
    name: string,
    options: { kind: Kind<F> },
    body: Body<NoInfer<F>>,
    behaviour: Steering<NoInfer<F>, In>,
  ): Decider<F, In, Out> & Stateful<SteeringState>;
}

/**
 * Moves an agent for one tick: `steer` and `move` in one step. A second call in that tick does
 * nothing. A name and `{ kind }` may come first; without them it is named `steering`.
 *
 * @example act(drive(pointMass({ maxSpeed: 5, maxForce: 10 }), seek(nearest(sheep))))
 * @example const hunt = drive('hunt', { kind: wolf }, legs, seek((self) => self.den));
 */
export const drive: Steerer<void> = (...given: unknown[]) => {
  const { driver, traits } = prepare(given, 'drive()');
  const once = new OnceATick();
  const turn = (self: object, input: unknown): void => {
    if (once.admits(self)) driver.drive(self, input);
    const { decisions } = tableOf(self).turn;
    // The mask keeps the count a small integer.
    decisions.moves = (decisions.moves + 1) & 0xfffffff;
  };
  const loop = (table: LiveTable, size: number, input: unknown): void =>
    driver.driveAll(table, size, input, once);
  return decider(turn, { ...traits, loop });
};

/**
 * Decides how a body moves in this tick, without moving it. `move` carries the motion out. It takes
 * the same arguments as `drive`.
 *
 * @example pipe(decide(steer(car, followPath(track))), act(move))
 */
export const steer: Steerer<Motion> = (...given: unknown[]) => {
  const { driver, traits } = prepare(given, 'steer()');
  const once = new OnceATick();
  return decider(
    (self: object, input: unknown) => GuardedMotion.by(once, driver.plan(self, input)),
    traits,
  );
};

/** Carries out a motion that `steer` decided. Of those from one `steer`, only the first in a tick counts. */
export function move(self: Moving & Pick<Agent, 'moveBy'>, motion: Motion): void {
  if (isLive(self) && !GuardedMotion.guardOf(motion).admits(self)) return;
  self.velocity = motion.velocity;
  if (motion.heading !== undefined) (self as Partial<Headed>).heading = motion.heading;
  if ('acceleration' in self && typeof self.acceleration === 'object')
    self.acceleration = motion.acceleration;
  self.moveBy(motion.displacement);
}

interface Prepared {
  driver: SteeringDriver;
  traits: {
    name: string;
    parts: unknown[];
    state: (recall: Recall, kind: string) => SteeringState;
  };
}

/** Reads the arguments of `drive` or `steer`, in either form. */
function prepare(given: unknown[], what: string): Prepared {
  const named = typeof given[0] === 'string';
  const [name, options, body, behaviour] = (named ? given : ['steering', {}, ...given]) as [
    string,
    { kind?: unknown },
    Body,
    unknown,
  ];
  checkArity(given, named ? 4 : 2, what, 'Join several behaviours with blend() or priority().');
  checkName(name, what);
  if (named && given.length < 4)
    fail(`With a name, ${what} takes (name, { kind }, body, behaviour).`);
  checkOptions(options, what, { kind: aKind });
  const state = (recall: Recall, kind: string): SteeringState => {
    const states: Record<string, unknown> = {};
    for (const [read, owner] of traitsOf(behaviour).readers) {
      let key = owner;
      for (let n = 2; key in states; n++) key = `${owner}#${n}`;
      states[key] = read(recall, kind);
    }
    return states;
  };
  const driver = new SteeringDriver(name, body, behaviour, what);
  return { driver, traits: { name, parts: [behaviour], state } };
}
