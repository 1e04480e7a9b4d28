import { foldNear, kind, leastBy, near, oneOf, vec2, type Snapshot, type World } from 'pincer';
import { pipe } from 'rxjs';
import { expectTypeOf } from 'vitest';

const sheep = kind('sheep', { position: vec2(), energy: 0, coat: oneOf('white', 'black') });
const wolf = kind('wolf', { position: vec2(), energy: 0, fangs: 2 });

sheep.does(({ sense, act }) =>
  pipe(
    sense({
      animals: near([sheep, wolf], { within: 3, where: ({ energy }) => energy > 0 }),
      weakest: leastBy([sheep, wolf], 'energy', 3),
      lead: foldNear(wolf, 5, 0, (lead, { fangs }, self) => lead + self.energy - fangs),
      pull: foldNear(wolf, 5, { x: 0 }, (pull, { offset }) => void (pull.x += offset.x)),
    }),
    act((self, { animals, weakest, lead, pull }) => {
      expectTypeOf(animals[0].energy).toEqualTypeOf<number>();
      expectTypeOf(weakest?.distance).toEqualTypeOf<number | undefined>();
      expectTypeOf(lead).toEqualTypeOf<number>();
      expectTypeOf(pull).toEqualTypeOf<{ x: number }>();
      expectTypeOf(self.sum([sheep, wolf], 'energy')).toEqualTypeOf<number>();
      // @ts-expect-error: only wolves have fangs.
      self.sum([sheep, wolf], 'fangs');
      // @ts-expect-error: there is no such option or field.
      self.count(sheep, { withn: 3 });
    }),
  ),
);

export function ask(world: World, snapshot: Snapshot) {
  expectTypeOf(world.count(sheep, { coat: 'black' })).toEqualTypeOf<number>();
  expectTypeOf(
    snapshot.mean(sheep, 'position', { where: ({ energy }) => energy > 1 }).x,
  ).toBeNumber();
  expectTypeOf(snapshot.at({ x: 0, y: 0 }).nearest(wolf)?.fangs).toEqualTypeOf<
    number | undefined
  >();
  world.randomOne(sheep)?.die();
  // @ts-expect-error: a snapshot gives copies, which have no verbs.
  snapshot.randomOne(sheep)?.die();
  // @ts-expect-error: a radius needs a place.
  world.count(sheep, { within: 3 });
  // @ts-expect-error: a vector cannot be ranked.
  snapshot.leastBy(sheep, 'position');
}

interface Appetite {
  hunger: number;
}
sheep.does(({ sense, decide, act }) =>
  pipe(
    decide((): Appetite => ({ hunger: 1 })),
    sense({ tired: () => true }),
    act((_, percept) => expectTypeOf(percept).toEqualTypeOf<{ hunger: number; tired: boolean }>()),
    decide(() => [1, 2]),
    sense({ tired: () => true }),
    act((_, percept) => expectTypeOf(percept).toEqualTypeOf<{ tired: boolean }>()),
  ),
);
