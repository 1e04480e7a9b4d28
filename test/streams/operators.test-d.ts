import { event, kind, model, nearest, run, vec2, type NoAnswer, type Vec2 } from 'pincer';
import { bufferTime, filter, map, pairwise, remember, sequence, wait } from 'pincer/operators';
import { pipe } from 'rxjs';
import { expectTypeOf } from 'vitest';

const guard = kind('guard', { position: vec2(), health: 10 });
const hit = event<{ damage: number }>('hit');
const noise = event('noise');

guard.does(({ sense, act }) =>
  pipe(
    sense({ foe: nearest(guard) }),
    map(({ foe }) => foe?.position),
    remember(300),
    filter((place) => place !== undefined),
    pairwise(),
    bufferTime(100),
    act((self, pairs) => expectTypeOf(pairs).toEqualTypeOf<[Vec2, Vec2][]>()),
    sequence((pairs) => (pairs.length > 0 ? ['aim', wait(1), 'fire'] : [0])),
    act((self, move) => expectTypeOf(move).toEqualTypeOf<'aim' | 'fire' | 0>()),
  ),
);

guard.does(({ on, ask, act }) =>
  pipe(
    on(hit),
    act((self, { data, from }) => {
      expectTypeOf(data).toEqualTypeOf<{ damage: number }>();
      noise.tell(from ?? self);
      // @ts-expect-error A hit has data.
      hit.tell(self);
    }),
    ask((self, { data }) => Promise.resolve(self.health - data.damage)),
    act((self, answer) => expectTypeOf(answer).toExtend<number | NoAnswer>()),
    ask(() => Promise.resolve(1), { fallback: () => 0 }),
    act((self, answer) => expectTypeOf(answer).toEqualTypeOf<number>()),
  ),
);

const running = run(model('fort', { stages: [] }));
running.event$.pipe(filter(hit.is)).subscribe(({ data }) => data.damage.toFixed());
// @ts-expect-error Damage is a number.
running.tell(0, hit, { damage: 'much' });
