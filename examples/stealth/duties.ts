/** What a guard does while it has no clue. The squad's strategy gives each one of three policies. */
import type { Vec2 } from 'pincer';
import { follow, ordersOf } from 'pincer/strategy';
import { gem, type Clue, type Guard } from './cast.js';
import { HALL, ROUND } from './museum.js';
import { strategies } from './squad.js';

/** How far each policy will go to look into a noise, in metres. */
const CURIOSITY: Record<string, number> = { watchman: 8, hunter: Infinity, sentry: 4 };

export const heeds = (self: Guard, { cause, at }: Clue): boolean =>
  cause === 'sight' || cause === 'shout' || self.distanceTo(at) <= CURIOSITY[ordersOf(self).policy];

export const duty = follow(strategies, {
  /** Walks the round. */
  watchman(self: Guard): Vec2 {
    if (self.distanceTo(ROUND[self.stop]) < 0.7) self.stop = (self.stop + 1) % ROUND.length;
    return ROUND[self.stop];
  },
  /** Listens in the hall, from which every room is near. */
  hunter: (self: Guard): Vec2 => HALL[ordersOf(self).role],
  /** Stands in a room that still has its gem, as far as the squad knows. */
  sentry(self: Guard): Vec2 {
    const { role } = ordersOf(self);
    const charge = self.world.all(gem, { missed: false }).at(-1 - role);
    return charge
      ? ROUND.reduce((a, b) => (charge.distanceTo(b) < charge.distanceTo(a) ? b : a))
      : HALL[role];
  },
});
