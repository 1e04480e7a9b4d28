/** A crowd of solid pedestrians leaves a room through one door. */
import { continuous, integer, kind, model, number, obstacles, solid, state, vec2 } from 'pincer';
import { drive, navigate, pedestrian } from 'pincer/steering';
import { pipe } from 'rxjs';

export const person = kind('person', { position: vec2(), velocity: vec2() });
/** How many have got out, and the seconds at which the first and the latest did. */
const left = state('left', 0);
const firstOut = state('firstOut', 0);
const lastOut = state('lastOut', 0);

const params = {
  people: integer(200, { min: 0 }),
  doorWidth: number(1.2, { min: 0.4 }),
};

/** A square room for two people to a square metre, with a door in the middle of its right wall. */
export function floorPlan(people: number, doorWidth: number) {
  const side = Math.ceil(Math.max(Math.sqrt(people / 2), doorWidth + 4));
  const wall = (bottom: number, top: number) => ({
    points: [
      { x: side, y: bottom },
      { x: side + 0.4, y: bottom },
      { x: side + 0.4, y: top },
      { x: side, y: top },
    ],
  });
  const walls = [wall(0, (side - doorWidth) / 2), wall((side + doorWidth) / 2, side)];
  return { side, walls, safety: side + 2, street: { x: side + 20, y: side / 2 } };
}

export default model('evacuation', params, ({ people, doorWidth }) => {
  const { side, walls, safety, street } = floorPlan(people, doorWidth);
  const walk = person.does(({ act }) => act(drive(pedestrian(), navigate(street))));
  const leave = person.does(({ when, act }) =>
    pipe(
      when((self) => self.position.x > safety),
      act(({ world }) => left.get() === 0 && firstOut.set(world.time)),
      act(({ world }) => lastOut.set(world.time)),
      act(() => left.add(1)),
      act((self) => self.die()),
    ),
  );
  return {
    space: continuous({ size: [street.x + 1, side], terrain: obstacles(walls) }),
    step: 0.05,
    solids: [solid(person, { radius: 0.15 })],
    setup: (world) =>
      world.populate(person, people, () => ({
        position: { x: world.random.between(0, side), y: world.random.between(0, side) },
      })),
    stages: [walk, leave],
    // A minute in which nobody gets out would mean a jam.
    until: (world) => world.count(person) === 0 || world.time > world.get(lastOut) + 60,
    metrics: {
      flow(world) {
        const seconds = world.get(lastOut) - world.get(firstOut);
        return seconds > 0 ? (world.get(left) - 1) / seconds / doorWidth : 0;
      },
      left: (world) => world.get(left),
    },
  };
});
