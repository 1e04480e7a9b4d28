// The foragers of docs/learning-agents.md.
import { grid, kind, model, vec2 } from 'pincer';
import { box, controlled, discrete, environment } from 'pincer/environment';
import { pipe } from 'rxjs';

const MOVES = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
  { x: 0, y: -1 },
];
const forager = kind('forager', { position: vec2(), eaten: 0 });
const berry = kind('berry', { position: vec2() });

const forage = forager.does(({ decide, act }) =>
  pipe(
    decide(controlled((self) => self.random.int(4))), // wanders, unless it is told what to do
    act((self, move) => {
      self.moveBy(MOVES[move]);
      const found = self.nearest(berry, 0);
      if (found) self.claim(found, (winner, prize) => (prize.die(), winner.eaten++));
    }),
  ),
);

const thicket = model('thicket', {
  space: grid({ size: [12, 12] }),
  setup: (world) => (world.populate(forager, 2), world.populate(berry, 20)),
  stages: [forage],
  until: (world) => world.count(berry) === 0,
});

export default environment(thicket, {
  agents: forager,
  actions: discrete(4),
  observations: box([-11, -11], [11, 11]),
  observe: (self) => {
    const { x, y } = self.nearest(berry)?.offset ?? { x: 0, y: 0 };
    return [x, y];
  },
  reward: ({ eaten }, { before }) => eaten - before.eaten,
  ticks: 200,
});
