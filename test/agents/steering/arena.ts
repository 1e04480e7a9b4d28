import { continuous, kind, model, run, simultaneous, vec, vec3 } from 'pincer';
import { drive, pointMass } from 'pincer/steering';

const fields = { position: vec3(), velocity: vec3(), acceleration: vec3(), heading: 0, team: 0 };
export const agent = kind('agent', fields);
export const mark = kind('mark', fields);

export const at = (x, y, z = 0) => ({ x, y, z });
export const LIMITS = { maxSpeed: 5, maxForce: 10 };
export const coast = () => undefined;
export const gap = (a, b) => vec.length(vec.subtract(a.position ?? a, b.position ?? b));
export const speed = ({ velocity }) => vec.length(velocity);

/** A model in which `agents` follow `steering`, and `marks` follow `lead`. */
export function arena(steering, options = {}) {
  const { agents = [{}], marks = [], lead = coast, space = {}, step = 0.05 } = options;
  const { body = pointMass(LIMITS), markBody = pointMass(LIMITS), setup } = options;
  return model('arena', {
    space: continuous(space),
    step,
    setup: (world) => {
      for (const values of marks) world.spawn(mark, { position: at(0, 0), ...values });
      for (const values of agents) world.spawn(agent, { position: at(0, 0), ...values });
      setup?.(world);
    },
    stages: [
      simultaneous(
        agent.does(({ act }) => act(drive(body, steering))),
        mark.does(({ act }) => act(drive(markBody, lead))),
      ),
    ],
  });
}

/** Every tick of an arena: `me` is the first agent, and `it` the first mark. */
export function play(steering, options = {}) {
  const { seconds = 20, step = 0.05, seed = 1 } = options;
  const running = run(arena(steering, options), { seed });
  const frames = Array.from({ length: Math.round(seconds / step) + 1 }, (_, tick) => {
    const world = tick ? running.step() : running.snapshot;
    const all = world.all(agent);
    return { time: world.time, all, me: all[0], it: world.all(mark)[0] };
  });
  return Object.assign(frames, { end: frames.at(-1) });
}

/** The force that a behaviour asks of the first agent in the first tick, before any limit. */
export function forceOf(steering, options = {}) {
  const forces = [];
  play((self, input) => void forces.push(steering(self, input)), { ...options, seconds: 0.05 });
  return forces[0] && at(forces[0].x, forces[0].y, forces[0].z);
}

export const least = (frames, measure) => Math.min(...frames.map(measure));
export const most = (frames, measure) => Math.max(...frames.map(measure));
export const closestPair = ({ all }) =>
  Math.min(...all.flatMap((a, i) => all.slice(0, i).map((b) => gap(a, b))));
