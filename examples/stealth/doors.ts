/** Whoever comes to a door opens it. It swings shut a second after the last has gone through. */
import { debounceTime } from 'pincer/operators';
import { pipe } from 'rxjs';
import { door, guard, thief } from './cast.js';
import { museum } from './museum.js';

export const swing = door.does(({ when, act }) =>
  pipe(
    when((self) => self.count([guard, thief], 1.5) > 0),
    debounceTime(1000),
    act((self) => museum.close(self.name)),
  ),
);
