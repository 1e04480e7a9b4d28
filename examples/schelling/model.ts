/** Schelling's model of segregation: whoever has too few like neighbours moves to an empty cell. */
import { count, grid, integer, kind, model, oneOf, sequential, state, vec2 } from 'pincer';
import { pipe } from 'rxjs';

const SIZES = {
  small: { side: 40, people: 1000, within: 1, needs: 3 },
  large: { side: 100, people: 8000, within: 2, needs: 8 },
};

export const person = kind('person', { position: vec2(), group: oneOf(0, 1), happy: false });
const moves = state('moves', 0);

const params = { size: oneOf('small', 'large'), steps: integer(20, { min: 0 }) };

export default model('schelling', params, ({ size, steps }) => {
  const { side, people, within, needs } = SIZES[size];
  const settle = person.does(({ sense, act }) =>
    pipe(
      sense({ alike: count(person, { within, same: 'group' }) }),
      act((self, { alike }) => {
        self.happy = alike >= needs;
        if (self.happy) return;
        self.moveTo(self.world.randomEmptyPlace() ?? self);
        moves.add(1);
      }),
    ),
  );
  return {
    space: grid({ size: [side, side], exclusive: true }),
    setup: (world) => world.populate(person, people, (i) => ({ group: i % 2 ? 1 : 0 })),
    stages: [sequential(settle)],
    until: ({ tick }) => tick === steps,
    metrics: { moves: (world) => world.get(moves) },
  };
});
