import { clock, continuous, count, fold, kind, model, nearest, run, vec, vec2 } from 'pincer';
import type { Model, Run, Vec2 } from 'pincer';
import { scan, throttleTime } from 'pincer/operators';
import { pipe } from 'rxjs';
import { expectTypeOf } from 'vitest';

const sheep = kind('sheep', { position: vec2() });
const wolf = kind('wolf', { position: vec2(), velocity: vec2(), meals: [] as number[] });

const hunt = wolf.does(({ sense, share, decide, act }) =>
  pipe(
    sense({ prey: nearest(sheep, 20), pack: count(wolf), fed: (self) => self.meals.length > 0 }),
    share((self, { prey }) => prey?.position),
    decide((self, { heard, prey, fed }) => {
      expectTypeOf(fed).toEqualTypeOf<boolean>();
      expectTypeOf(prey?.bearing).toEqualTypeOf<number | undefined>();
      // @ts-expect-error What a chain carries is plain data, with no verbs.
      void prey?.die;
      return heard.at(0)?.value;
    }),
    throttleTime(100, clock),
    act((self, goal) => {
      expectTypeOf(goal).toEqualTypeOf<Vec2>();
      self.velocity = vec.normalize(self.offsetTo(goal));
      // @ts-expect-error There is no such field.
      self.energy = 1;
      const prey = self.nearest(sheep, 1);
      if (prey)
        self.claim(prey, (winner, meal) => {
          meal.die();
          winner.meals.push(meal.id);
        });
    }),
    scan((far, goal) => Math.max(far, goal.x), 0),
    fold('total', 0, (total, far) => total + far),
  ),
);

const meadow = model('meadow', { wolves: 3 }, ({ wolves }) => ({
  space: continuous({ size: [100, 100] }),
  setup: (world) => world.populate(wolf, wolves),
  stages: [hunt],
  metrics: { sheep: (world) => world.count(sheep) },
  commands: { release: (world, position: Vec2) => world.spawn(sheep, { position }) },
}));

const running = run(meadow, { params: { wolves: 2 } });
expectTypeOf(running.metrics).toEqualTypeOf<Record<'sheep', number>>();
running.send('release', { x: 1, y: 2 });
// @ts-expect-error The payload is a position.
running.send('release', 3);
// @ts-expect-error There is no such parameter.
run(meadow, { params: { foxes: 2 } });

expectTypeOf(meadow).toExtend<Model>();
expectTypeOf(running).toExtend<Run>();
