import { after, kind, machine, nearest, vec2, weighted, type Agent } from 'pincer';
import { drive, flee, pointMass, wander } from 'pincer/steering';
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

// Outside a chain, a guard that is declared elsewhere says what agent the machine is for.
const lamb = kind('lamb', { position: vec2(), velocity: vec2(), nerve: 1 });
const alarmed = (self: Agent<typeof lamb.values>): boolean => self.count(wolf, self.nerve) > 0;
const timid = machine('timid', {
  states: {
    graze: { do: wander(), to: { bolt: alarmed } },
    bolt: { do: flee(nearest(wolf)), to: { graze: after(3) } },
  },
});
lamb.does(({ act }) => act(drive(pointMass({ maxSpeed: 1, maxForce: 1 }), timid)));
// @ts-expect-error Wolves have no nerve.
wolf.does(({ decide }) => decide(timid));
