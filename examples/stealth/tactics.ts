/** Where a guard goes on a clue: after the thief, round to cut it off, or to where it may hide. */
import { vec, type Vec2 } from 'pincer';
import { guard, type Clue, type Guard } from './cast.js';
import { FLOOR, museum } from './museum.js';

/** Where the thief will soon be, if it keeps going and no wall is in the way. */
export function aheadOf({ at, velocity }: Clue): Vec2 {
  const end = velocity ? vec.add(at, velocity, 0.6) : at;
  return museum.raycast(at, end, 0.25) ? at : end;
}

/** The thief's nearest way out that this guard could reach about as soon, and that no other has taken. */
export function doorToBlock(self: Guard, lead: Clue): Vec2 | undefined {
  const [from, mates] = [aheadOf(lead), self.near(guard)];
  return museum
    .doorsNear(from, 10)
    .map(({ position }) => position)
    .find(
      (door) =>
        self.distanceTo(door) < vec.distance(from, door) + 2 &&
        mates.every(({ goal }) => vec.distance(goal, door) > 0),
    );
}

export const hidingPlace = (self: Guard, { at }: Clue): Vec2 =>
  self.random.pick(FLOOR.filter((tile) => vec.distance(tile, at) < 5)) ?? at;
