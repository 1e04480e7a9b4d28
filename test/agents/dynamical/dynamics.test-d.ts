import { after, kind, machine, number, oneOf, run, vec2, type Model } from 'pincer';
import { activations, advance, dynamics, navigation } from 'pincer/dynamical';
import { equations, formula } from 'pincer/equations';
import { pipe } from 'rxjs';
import { expectTypeOf } from 'vitest';

const fox = kind('fox', {
  position: vec2(),
  heading: 0,
  speed: 1,
  awake: true,
  coat: oneOf('red'),
});

fox.does(({ sense, decide, act }) =>
  pipe(
    sense({ noise: (self) => self.speed, den: () => ({ x: 1, y: 2 }) }),
    decide(
      dynamics('mind', fox, {
        activations: { iHunt: 1, iHide: 0 },
        coefficients: { k: number(1, { min: 0 }) },
        inputs: { loud: (self, { noise }) => noise > self.speed },
        flow: {
          iHide: ({ k, loud, awake, x, t }) => k * loud * awake + x + t,
          // @ts-expect-error A choice is not a number.
          speed: (v) => v.coat as number,
        },
        modes: {
          hunt: { intention: 'iHunt', do: () => ({ x: 0, y: 0 }), to: { hide: formula('loud') } },
          hide: { intention: 'iHide', done: after(5), do: (_self, { den }) => den },
        },
      }),
    ),
    decide(navigation('way', { target: (self, goal) => (self.awake ? goal : undefined) })),
    act(advance),
  ),
);

fox.does(({ decide, act }) =>
  pipe(
    decide(
      dynamics('sleep', fox, {
        modes: { up: { to: { down: (v) => v.elapsed > 1 } }, down: { to: { up: after(2) } } },
      }),
    ),
    act((_self, mode) => expectTypeOf(mode).toEqualTypeOf<'up' | 'down'>()),
    decide(
      dynamics('outer', fox, {
        modes: { only: { do: machine('inner', { states: { idle: (self) => self.speed } }) } },
      }),
    ),
    act((_self, speed) => expectTypeOf(speed).toEqualTypeOf<number>()),
  ),
);

const gait = dynamics('gait', fox, {
  coefficients: { k: 1 },
  flow: equations("speed' = k"),
  measures: { pace: { every: 1, value: (v) => v.speed } },
});

fox.does(({ decide, act }) =>
  pipe(
    decide(gait),
    act((self) => {
      gait.train(self, { measure: 'pace', target: [1, 2], coefficient: 'k', effect: 'raises' });
      // @ts-expect-error There is no such measure.
      gait.train(self, { measure: 'race', target: 1, coefficient: 'k', effect: 'raises' });
      // @ts-expect-error There is no such coefficient.
      gait.set(self, { j: 1 });
    }),
  ),
);

// @ts-expect-error There is no such variable.
dynamics('bad', fox, { flow: { sped: 1 } });
// @ts-expect-error There is no such mode.
dynamics('bad', fox, { modes: { up: { to: { down: () => true } } } });

declare const meadow: Model<{ foxes: number }, 'hens'>;
activations(run(meadow), 0).subscribe(({ time }) => expectTypeOf(time).toBeNumber());
