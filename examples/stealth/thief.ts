/** The thief's legs and hands, which are the same for a script and for a person. */
import { nearest, state, vec, vec2 } from 'pincer';
import { debounceTime, distinctUntilChanged, map } from 'pincer/operators';
import { drive, matchVelocity, navigate, pedestrian } from 'pincer/steering';
import { pipe } from 'rxjs';
import { gem, GRASP, SPEEDS, thief, type Thief } from './cast.js';
import { museum } from './museum.js';

/** The direction in which a person steers. At full length the thief runs, and at half it creeps. */
export const stick = state('stick', vec2());

const legs = pedestrian({
  maxSpeed: (self: Thief) => SPEEDS[self.gait],
  timeGap: 0.1,
});

export const goToGoal = thief.does(({ act }) =>
  act(
    drive(
      legs,
      navigate((self: Thief) => self.goal, { opens: true }),
    ),
  ),
);

export const obey = thief.does(({ act }) =>
  pipe(
    act((self) => {
      self.gait = vec.length(stick.get()) > 0.75 ? 'run' : 'creep';
      const hand = vec.add(self.position, vec.normalize(stick.get(), 0.6));
      for (const door of museum.doorsNear(hand, 0.7)) museum.open(door);
    }),
    act(
      drive(
        legs,
        matchVelocity(() => vec.normalize(stick.get(), SPEEDS.run)),
      ),
    ),
  ),
);

/** A gem comes loose once the thief has stayed by it for a second and a half. */
export const steal = thief.does(({ sense, act }) =>
  pipe(
    sense({ prize: nearest(gem, { within: GRASP, where: { taken: false } }) }),
    map(({ prize }) => prize?.id),
    distinctUntilChanged(),
    debounceTime(1500),
    act((self, id) => {
      const prize = self.world.find(gem, id);
      if (!prize) return;
      prize.taken = true;
      self.lastTheft = self.world.time;
      self.world.emit('theft', { gems: ++self.gems });
    }),
  ),
);
