import { after, kind, machine, nearest, vec2, weighted } from 'pincer';
import { pipe } from 'rxjs';
import { expectTypeOf } from 'vitest';

const wolf = kind('wolf', { position: vec2() });
const sheep = kind('sheep', { position: vec2(), nerve: 1 });

sheep.does(({ sense, decide, act }) =>
  pipe(
    sense({ threat: nearest(wolf, 10) }),
    decide(
      weighted(
        machine('mood', {
          weights: (self) => ({ graze: self.nerve }),
          states: {
            graze: { do: () => 0, to: { flee: (self, { threat }) => threat !== undefined } },
            flee: {
              to: { graze: after(2) },
              do: machine('flight', {
                states: {
                  bolt: (self, { threat }) => threat?.bearing,
                  swerve: (self) => self.nerve,
                },
              }),
            },
          },
        }),
        { swerve: 2 },
      ),
    ),
    act((self, heading) => expectTypeOf(heading).toEqualTypeOf<number>()),
  ),
);

sheep.does(({ decide, act }) =>
  pipe(
    decide(machine('word', { states: { a: () => 'eat', b: () => 'run' } })),
    act((self, word) => expectTypeOf(word).toEqualTypeOf<'eat' | 'run'>()),
  ),
);

// @ts-expect-error There is no such state.
machine('typo', { states: { graze: { to: { fly: 1 } }, flee: {} } });
