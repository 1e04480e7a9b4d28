// Checks that Pincer and Yuka ask for the same force wherever they define a behaviour alike.
import assert from 'node:assert/strict';
import { continuous, kind, model, near, Random, run, vec, vec3 } from 'pincer';
import * as s from 'pincer/steering';
import * as yuka from 'yuka';

const craft = kind('craft', { position: vec3(), velocity: vec3() });
const LIMITS = { maxSpeed: 1, maxForce: 1 };
const body = s.pointMass({ ...LIMITS, reaction: 1 });
const point = ({ x, y, z }) => new yuka.Vector3(x, y, z);
const places = (things) => things.map(({ position }) => position);
const pathOf = (things) => places(things).reduce((path, place) => path.add(place), new yuka.Path());
const unit = (steering) => (self, input) => vec.normalize(steering(self, input));
const mates = near(craft);

/** Each is made from three other agents. Yuka aligns headings, so every agent's speed is 1. */
const PAIRS = {
  seek: [([a]) => s.seek(a), ([a]) => new yuka.SeekBehavior(a.position)],
  flee: [([a]) => s.flee(a, { within: 9 }), ([a]) => new yuka.FleeBehavior(a.position, 9)],
  arrive: [
    ([a]) => s.arrive(a, { slowing: 9, tolerance: 4 }),
    ([a]) => new yuka.ArriveBehavior(a.position, 9, 4),
  ],
  // Yuka drops the prediction when the two face each other, so it is asked with its back turned.
  pursue: [
    ([a]) => s.pursue(a),
    ([a], me) => (me.rotation.copy(a.rotation), new yuka.PursuitBehavior(a)),
  ],
  evade: [([a]) => s.evade(a), ([a]) => new yuka.EvadeBehavior(a, Infinity)],
  interpose: [
    ([a, b]) => s.interpose(a, b, { slowing: 9 }),
    ([a, b]) => new yuka.InterposeBehavior(a, b, 9),
  ],
  followPath: [
    (all) => s.followPath(places(all), { reach: 6 }),
    (all) => new yuka.FollowPathBehavior(pathOf(all), 6),
  ],
  stayOnPath: [
    (all) => s.stayOnPath(places(all), { radius: 3, lookAhead: 2 }),
    (all) => new yuka.OnPathBehavior(pathOf(all), 3, 2),
  ],
  separation: [() => s.separation(mates), () => new yuka.SeparationBehavior()],
  alignment: [() => s.alignment(mates), () => new yuka.AlignmentBehavior()],
  'cohesion, at length 1': [() => unit(s.cohesion(mates)), () => new yuka.CohesionBehavior()],
};

export function compareForces() {
  return Object.entries(PAIRS).map(([behaviour, [ours, theirs]]) => {
    const random = new Random('forces');
    const any = () => ({ x: random.normal(0, 4), y: random.normal(0, 4), z: random.normal(0, 4) });
    const differences = Array.from({ length: 200 }, () => {
      const state = Array.from({ length: 4 }, () => ({
        position: any(),
        velocity: vec.normalize(any()),
      }));
      return vec.length(vec.subtract(ourForce(ours, state), theirForce(theirs, state)));
    });
    const worst = Math.max(...differences);
    assert(worst < 1e-9, `${behaviour} differs from Yuka's by ${worst}`);
    return { behaviour, difference: worst.toExponential(0) };
  });
}

function ourForce(make, state) {
  const steering = make(state.slice(1));
  let force;
  const record = (self, input) => void (self.id === 0 && (force = steering(self, input)));
  const setup = (world) => state.forEach((values) => world.spawn(craft, values));
  const stages = [craft.does(({ act }) => act(s.drive(body, record)))];
  run(model('forces', { space: continuous({ dimensions: 3 }), setup, stages })).step();
  return force ?? { x: 0, y: 0, z: 0 };
}

function theirForce(make, state) {
  const [me, ...others] = state.map(({ position, velocity }) => {
    const vehicle = Object.assign(new yuka.Vehicle(), LIMITS, { velocity: point(velocity) });
    vehicle.position.copy(point(position));
    return vehicle.lookAt(point(vec.add(position, velocity)));
  });
  me.neighbors = others;
  return make(others, me).calculate(me, new yuka.Vector3(), 1);
}
