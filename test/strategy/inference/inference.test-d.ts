import { kind, vec2 } from 'pincer';
import {
  aimedAt,
  bayesFilter,
  inferStrategy,
  learnLibrary,
  learnMatcher,
  library,
  type Belief,
  type Sighting,
} from 'pincer/strategy';
import { of, pipe, scan, type Observable } from 'rxjs';
import { expectTypeOf } from 'vitest';

interface Chaser extends Sighting {
  bearing: number;
}

const chasers = library({
  policies: { direct: aimedAt((seen: Chaser) => seen.bearing), idle: aimedAt(() => 0) },
  strategies: { chase: ['direct', 'idle'] },
});
const seen = { tick: 1, agent: 1, heading: 0, bearing: 0 };

expectTypeOf(of(seen).pipe(inferStrategy(chasers))).toEqualTypeOf<Observable<Belief>>();
// @ts-expect-error The library reads a bearing, which these sightings lack.
of({ tick: 1, agent: 1, heading: 0 }).pipe(inferStrategy(chasers));

const filter = bayesFilter(chasers);
of(seen).pipe(scan(filter.step, filter.initial));

kind('scout', { position: vec2(), guess: '' }).does(({ decide, act }) =>
  pipe(
    decide((self, tick) => ({ tick, sightings: [{ agent: self.id, heading: 0, bearing: 1 }] })),
    inferStrategy(filter),
    act((self, { best }) => (self.guess = best)),
  ),
);

// What is learned from labelled rows reads sightings that have no labels.
const lessons = [{ tick: 0, agent: 1, speed: 2, policy: 'fast' }];
const bySpeed = learnLibrary(lessons, { stateOf: ({ speed }) => Math.round(speed) });
of({ tick: 1, agent: 'ann', speed: 3 }).pipe(inferStrategy(bySpeed));
of({ tick: 1, agent: 'ann', state: 'mid' }).pipe(inferStrategy(learnLibrary(lessons)));

const learned = learnMatcher(lessons);
learned.step(learned.initial, { tick: 1, sightings: [{ agent: 'ann', speed: 3 }] });
learned.step(learned.initial, { tick: 1, sightings: [] as Chaser[] });
