/** A guard's eyes and voice, and what it tells the squad. */
import { nearest } from 'pincer';
import { delay, filter, throttleTime } from 'pincer/operators';
import { ordersOf, report } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { clue, gem, guard, isLoud, SIGHT, thief, type Clue } from './cast.js';
import { makeSound } from './sounds.js';
import type { Sign } from './squad.js';

/** A guard takes a moment to react, which is the thief's chance to get round a corner. */
export const look = guard.does(({ sense, decide, act }) =>
  pipe(
    sense({ ahead: nearest(thief, SIGHT), beside: nearest(thief, { within: 1, visible: true }) }),
    decide((_, { ahead, beside }) => ahead ?? beside),
    throttleTime(200),
    delay(300),
    act((self, { position, velocity }) =>
      clue.tell(self, { cause: 'sight', at: position, velocity, time: self.world.time }),
    ),
  ),
);

/** It shouts when it sees the thief. A hunter also calls the others to any noise. */
export const shout = guard.does(({ on, when, act }) =>
  pipe(
    on(clue),
    filter(({ data }) => data.cause !== 'shout'),
    when((self, { data }) => data.cause === 'sight' || ordersOf(self).policy === 'hunter'),
    throttleTime(1500),
    act((self, { data }) => makeSound(self, 'shout', data)),
  ),
);

/** The squad goes on guarding a gem until one of them sees that it is gone. */
export const missGems = guard.does(({ act }) =>
  pipe(
    throttleTime(500),
    act((self) => {
      for (const gone of self.near(gem, { ...SIGHT, where: { taken: true } })) gone.missed = true;
    }),
  ),
);

/** Reports clues to the squad. Any thief runs when it is chased, so a guard in a chase reports only the chase. */
export const radio = guard.does(({ on, act }) =>
  pipe(
    on(clue),
    filter(({ data }) => data.cause !== 'shout'),
    act((self, { data }) =>
      report(self, { agent: 'thief', event: self.doing === 'chase' ? 'chase' : signOf(data) }),
    ),
  ),
);

function signOf({ cause, velocity }: Clue): Sign {
  if (cause === 'chime') return 'chime';
  return !velocity || isLoud({ velocity }) ? 'running' : 'creeping';
}
