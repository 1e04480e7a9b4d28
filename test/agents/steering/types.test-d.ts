import { kind, near, nearest, vec2, vec3 } from 'pincer';
import {
  alignment,
  arrive,
  blend,
  drive,
  face,
  formation,
  intercept,
  interpose,
  move,
  noPrediction,
  pointMass,
  priority,
  pursue,
  quadratic,
  seek,
  separation,
  steer,
  vehicle,
  wander,
  wedge,
} from 'pincer/steering';
import type { Motion } from 'pincer/steering';
import { map, pipe } from 'rxjs';
import { expectTypeOf } from 'vitest';

const sheep = kind('sheep', { position: vec2(), velocity: vec2(), fear: 0 });
const wolf = kind('wolf', { position: vec3(), velocity: vec3(), heading: 0, pace: 1, team: 0 });
const stone = kind('stone', { position: vec2() });
const legs = pointMass({ maxSpeed: 1, maxForce: 1 });
const car = vehicle({ maxSpeed: 1, maxForce: 1, maxTurn: 1 });
const roam = blend(wander(), [2, separation(near(sheep, 3))]);

// Parts that are made apart fit any kind that has what they need.
sheep.does(({ act }) => act(drive(legs, roam)));
wolf.does(({ act }) => act(drive(car, priority(face(nearest(sheep)), roam))));

// The agent and the input are inferred at any depth.
wolf.does(({ sense, decide, act }) =>
  pipe(
    sense({ prey: nearest(sheep) }),
    decide(
      steer(
        vehicle({ maxSpeed: (self) => self.pace, maxForce: 1, maxTurn: 1 }),
        priority(
          pursue((_, { prey }) => prey, { predictor: intercept(), tracker: arrive }),
          blend(
            [(self, { prey }) => self.pace * (prey?.fear ?? 0), seek((_, { prey }) => prey)],
            (self) => ({ x: self.pace, y: 0 }),
          ),
          formation(nearest(sheep), wedge(2), {
            members: near(wolf, { same: 'team' }),
            scale: (self) => self.pace,
          }),
        ),
      ),
    ),
    map((motion) => {
      expectTypeOf(motion).toExtend<Motion>();
      return motion;
    }),
    act(move),
  ),
);
wolf.does(({ act }) =>
  act(
    drive(
      legs,
      seek((self) => ({ x: self.pace, y: 0 })),
    ),
  ),
);
pursue(nearest(stone), { predictor: noPrediction() });
const hare = kind('hare', { position: vec2(), velocity: vec2(), acceleration: vec2() });
pursue(nearest(hare), { predictor: quadratic() });
wolf.does(({ act }) => act(drive(legs, pursue(nearest(hare), { predictor: quadratic() }))));
// @ts-expect-error A stone has no velocity to predict from.
pursue(nearest(stone), { predictor: intercept() });

// @ts-expect-error A stone has no velocity.
stone.does(({ act }) => act(drive(legs, roam)));
// @ts-expect-error A sheep has no heading, which a vehicle needs.
sheep.does(({ act }) => act(drive(car, roam)));
// @ts-expect-error Nor can it face anything.
sheep.does(({ act }) => act(drive(legs, face(0))));
// @ts-expect-error A sheep has no acceleration to predict from.
pursue(nearest(sheep), { predictor: quadratic() });
// @ts-expect-error Stones have no velocity to align with.
alignment(near(stone, 3));
// @ts-expect-error A behaviour gives a vector.
blend(() => 3);
// @ts-expect-error A predictor is not a tracker.
pursue(nearest(sheep), { tracker: intercept() });

// Parts that are made apart keep what they need, and mix with callbacks that need more.
const watch = drive(car, priority(face(0), roam));
wolf.does(({ act }) => act(watch));
wolf.does(({ act }) => act(drive(legs, blend(roam, [(self) => self.pace, wander()]))));
// @ts-expect-error A sheep has no heading.
sheep.does(({ act }) => act(watch));
wolf.does(({ act }) => act(drive(legs, pursue(nearest(sheep), { tracker: face }))));
wolf.does(({ act }) =>
  act(
    drive(
      legs,
      interpose(nearest(sheep), (self) => ({ x: self.pace, y: 0 })),
    ),
  ),
);
