/** Sounds carry through walls, and reach each guard in range as a clue. */
import type { Agent, Vec2 } from 'pincer';
import { delay, throttleTime } from 'pincer/operators';
import { pipe } from 'rxjs';
import { clock, clue, GRASP, guard, isLoud, sound, thief, type Clue } from './cast.js';

export const RANGES = { footsteps: 8, chime: 14, shout: 14 };

/** Makes a sound. Unless `about` says more, all that it tells a guard is where it came from. */
export function makeSound(
  self: Agent<{ position: Vec2 }>,
  cause: keyof typeof RANGES,
  about?: Clue,
): void {
  const [at, range] = [self.position, RANGES[cause]];
  sound.emit({ cause, at, range });
  for (const listener of self.near(guard, range))
    clue.tell(listener, { at, ...about, cause, time: self.world.time });
}

export const footsteps = thief.does(({ when, act }) =>
  pipe(
    when(isLoud),
    throttleTime(500),
    act((self) => makeSound(self, 'footsteps')),
  ),
);

/** A clock that the thief touches chimes four seconds later. */
export const chime = clock.does(({ when, act }) =>
  pipe(
    when((self) => self.state === 'ready' && self.count(thief, GRASP) > 0),
    act((self) => (self.state = 'ticking')),
    delay(4000),
    act((self) => makeSound(self, 'chime')),
    act((self) => (self.state = 'spent')),
    delay(10_000),
    act((self) => (self.state = 'ready')),
  ),
);
