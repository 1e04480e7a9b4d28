/** Heading dynamics, after Goldenstein et al. (2001): a target attracts, and obstacles repel. */
import type { Recall, Stateful } from '../../streams/operators/decider-state.js';
import { aKind, decider } from '../../streams/operators/decider.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import type { Agent } from '../../world/agent.js';
import { fail, inRange, positive } from '../../base/errors.js';
import { checkName, type Kind } from '../../world/kind.js';
import { atan2, clamp, cos, sin, tanh, wrapAngle } from '../../base/math.js';
import { numbers } from '../../world/memory.js';
import type { Vec2 } from '../../base/vec.js';
import { callable, checkOptions } from '../../base/options.js';
import { madeOnce } from '../made-once.js';
import { Repellers, type Disc, type Spot } from './repellers.js';

/** The fields that an agent needs to navigate. */
interface Navigating {
  position: Vec2;
  heading: number;
}

/** What `navigation` takes. */
export interface NavigationOptions<F, In> {
  /** The kind of agent that it steers. It gives `self` its type in every callback. */
  kind?: Kind<F>;
  /** What attracts the agent. With nothing, it keeps its heading, and still avoids. */
  target: Spot | ((self: Agent<F>, input: In) => Spot | undefined);
  /** What to avoid besides the terrain, such as other agents. */
  repellers?: (self: Agent<F>, input: In) => readonly (Spot | Disc)[];
  /** The agent's radius, and that of a repeller with none of its own. The default is 0.5. */
  radius?: number;
  /** The gap over which an obstacle's pull falls by e. The default is 4 radii. */
  falloff?: number;
  /** How fast the target turns the agent, at most, in radians a second. The default is 3. */
  attraction?: number;
  /** How fast an obstacle that it touches does. The default is 12, and 0 avoids nothing. */
  repulsion?: number;
  /** How far the heading wanders in a second, in radians. The default is 0.02. */
  noise?: number;
}

/** Where to head in this tick. */
export interface Course {
  /** In radians. */
  readonly heading: number;
  /** In radians a second. */
  readonly turnRate: number;
  /** To the target. It is infinite if there is none. */
  readonly distance: number;
  /** Above this speed it would circle its target, pass it, or run into something. */
  readonly speedLimit: number;
}

/** The least that a weight can be, since one of exactly 0 would never grow again. */
const FLOOR = 0.2;
/** The weights compete this many times as fast as the target turns the heading. */
const RIVALRY = 2;
/** How much the target's weight suppresses that of the obstacles. */
const TARGET_ON_OBSTACLES = 0.05;
const MAX_SUBSTEPS = 1000;

/**
 * Steers by a differential equation for the heading. The weights of the target and of the
 * obstacles compete, so that the target lets go while something is in the way. The agent avoids
 * the space's `obstacles()`, and `repellers`. The weights are the memory `name`, and `stateOf` gives them.
 *
 * @example pipe(decide(navigation('way', { target: (self) => self.home })), act(advance))
 */
export function navigation<F extends Navigating, In>(
  name: string,
  options: NavigationOptions<F, In>,
): ((self: Agent<F>, input: In) => Course) &
  Stateful<{ readonly target: number; readonly obstacles: number }> {
  checkName(name, 'A navigation');
  const what = `Navigation "${name}"`;
  if (!options?.target) fail(`${what} needs a target: a place, or a function of (self, input).`);
  const strength = (value: number, what: string): number =>
    inRange(value, what, 0, Number.MAX_VALUE);
  checkOptions(options, what, {
    kind: aKind,
    target: undefined,
    repellers: callable,
    radius: positive,
    falloff: positive,
    attraction: positive,
    repulsion: strength,
    noise: strength,
  });
  const { target, repellers, radius = 0.5, falloff = 4 * radius } = options;
  const { attraction = 3, repulsion = 12, noise = 0.02 } = options;

  const checkMadeOnce = madeOnce(what);
  const kept = numbers(name, [1, FLOOR]);
  const weights = new Float64Array(2);
  const around = new Repellers(what, radius, falloff);

  const turn = (self: Agent<F>, input: In): Course => {
    checkMadeOnce?.(self);
    const { step, space } = self.world;
    const goal = typeof target === 'function' ? target(self, input) : target;
    const { x, y } = goal ? self.offsetTo(goal) : { x: 0, y: 0 };
    const distance = goal ? Math.sqrt(x * x + y * y) : Infinity;
    const bearing = atan2(y, x);
    // This near the target, the bearing is only rounding error.
    if (distance < 1e-9 * radius)
      return { heading: self.heading, turnRate: 0, distance, speedLimit: 0 };
    const pull = goal ? attraction : 0;
    if (repulsion > 0) around.survey(space, self.position, distance, repellers?.(self, input));

    const obstacleAdvantage = tanh(around.nearness);
    const targetAdvantage = 0.4 * (1 - obstacleAdvantage);
    const hiding = pull > 0 ? around.hiding(bearing) : 0;
    const substeps = Math.min(MAX_SUBSTEPS, Math.ceil(2 * attraction * step));
    const h = step / substeps;
    const rivalry = Math.min(1, RIVALRY * attraction * h);
    kept.load(self, weights);
    let [targetWeight, obstacleWeight] = [weights[0], weights[1]];
    let { heading } = self;
    const before = heading;
    for (let i = 0; i < substeps; i++) {
      const targetRate =
        targetAdvantage * targetWeight * (1 - targetWeight * targetWeight) -
        hiding * obstacleWeight * obstacleWeight * targetWeight;
      const obstacleRate =
        obstacleAdvantage * obstacleWeight * (1 - obstacleWeight * obstacleWeight) -
        TARGET_ON_OBSTACLES * targetWeight * targetWeight * obstacleWeight;
      targetWeight = clamp(targetWeight + rivalry * targetRate, FLOOR, 1);
      obstacleWeight = clamp(obstacleWeight + rivalry * obstacleRate, FLOOR, 1);
      const rate =
        obstacleWeight * repulsion * around.push(heading) -
        targetWeight * pull * sin(heading - bearing);
      heading += clamp(h * rate, -1, 1);
    }
    // A uniform draw, scaled to the variance of a random walk over the tick.
    if (noise > 0) heading += noise * Math.sqrt(12 * step) * (self.random.next() - 0.5);
    weights[0] = targetWeight;
    weights[1] = obstacleWeight;
    kept.save(self, weights);

    // Turning must outrun the target's bearing, which swings at speed × sin(miss) / distance.
    const miss = 1 - cos(heading - bearing);
    const speedLimit = Math.min(
      distance * Math.min(1 / step, attraction / (2 * Math.min(1, 2 * miss))),
      (around.room(heading) * Math.min(1 / step, attraction)) / 2,
    );
    if (inspected())
      explain({
        by: 'navigation',
        name,
        summary: `${name} gives its target a weight of ${targetWeight.toFixed(2)}, and ${around.count} obstacles ${obstacleWeight.toFixed(2)}`,
        detail: {
          weights: { target: targetWeight, obstacles: obstacleWeight },
          obstacles: around.count,
        },
      });
    return {
      heading: wrapAngle(heading),
      turnRate: (heading - before) / step,
      distance,
      speedLimit,
    };
  };
  const state = (recall: Recall): { target: number; obstacles: number } => {
    const [target, obstacles] = recall(kept);
    return { target, obstacles };
  };
  return decider(turn, { name, state, parts: [] });
}

/** Takes a course, and moves along it for one tick at the agent's `speed`. */
export function advance(self: Agent<Navigating & { speed: number }>, course: Course): void {
  const { heading, speedLimit } = course;
  self.heading = heading;
  self.moveBy(
    { x: cos(heading), y: sin(heading) },
    Math.min(self.speed, speedLimit) * self.world.step,
  );
}
