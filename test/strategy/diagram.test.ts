import { Random } from 'pincer';
import { library, movementDiagram } from 'pincer/strategy';
import { expect, test } from 'vitest';

const diagram = movementDiagram({
  base: { left: 3, right: { weight: 1, speed: 0.5 } },
  left: { base: 2 },
  right: {},
});

test('links go both ways, and the chances from a position add up to 1', () => {
  expect(diagram.moves).toEqual({
    base: [
      { to: 'left', chance: 0.75, speed: 1 },
      { to: 'right', chance: 0.25, speed: 0.5 },
    ],
    left: [{ to: 'base', chance: 1, speed: 1 }],
    right: [{ to: 'base', chance: 0, speed: 0.5 }],
  });
});

test('its table is the Markov chain that its draws follow', () => {
  const table = diagram.table(0.4);
  const random = new Random('walk');
  for (const from of ['base', 'left', 'right']) {
    const ends = Array.from(
      { length: 5000 },
      () => (random.chance(0.4) && diagram.next(from, random)?.to) || from,
    );
    for (const [to, chance] of Object.entries(table[from]))
      expect(ends.filter((end) => end === to).length / 5000).toBeCloseTo(chance, 1.4);
  }
  expect(() => library({ policies: { table }, strategies: { only: ['table'] } })).not.toThrow();
});

test.each([
  [
    () => movementDiagram({ base: { bsae: 1 }, bse: {} }),
    /from "base" to "bsae" leads to no position/,
  ],
  [() => movementDiagram({ a: { a: { weight: 1, speed: 2 } } }), /speed of the move/],
  [() => diagram.next('lft', new Random(1)), /"left"/],
  [() => diagram.table(2), /chance of moving/],
])('a mistake is named: %#', (make, message) => expect(make).toThrow(message));
