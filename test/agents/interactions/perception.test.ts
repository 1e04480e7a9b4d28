import { continuous, kind, model, oneOf, run, vec2 } from 'pincer';
import { family, interaction, matrix } from 'pincer/interactions';
import { expect, test } from 'vitest';

const scout = kind('scout', { position: vec2(), heading: 0, side: oneOf('red', 'blue') });
const civilian = kind('civilian', { position: vec2(), side: oneOf('blue', 'green') });
const rock = kind('rock', { position: vec2() });
const Note = interaction('Note', { actions: 'note' });

/** For each scout that perceives anyone, their ids, beside those that `expected` gives. */
function compare(target, perception, expected) {
  const [perceived, wanted] = [new Map(), new Map()];
  const ids = (agents) => agents.map(({ id }) => id).sort();
  const note = (self, all) => perceived.set(self.id, ids(all));
  const families = { scouts: family(scout, { note }, perception), targets: family(target) };
  const table = { scouts: { targets: Note(0, { within: 6, policy: 'all' }) } };
  const ask = (self) => expected(self).length > 0 && wanted.set(self.id, ids(expected(self)));
  const field = model('field', {
    space: continuous({ size: [20, 20], wrap: true }),
    setup: (world) => {
      world.populate(scout, 20, (i) => ({ heading: i, side: i % 2 ? 'red' : 'blue' }));
      world.populate(civilian, 30, (i) => ({ side: i % 2 ? 'green' : 'blue' }));
      world.populate(rock, 30);
    },
    stages: [matrix('watch', families, table), scout.does(({ act }) => act(ask))],
  });
  run(field, { seed: 1 }).step();
  expect(wanted.size).toBeGreaterThan(5);
  expect(perceived).toEqual(wanted);
}

test('a field of view is that of a query', () =>
  compare(rock, { fov: 2 }, (self) => self.near(rock, { within: 6, fov: 2 })));

test.each([
  ['same', true],
  ['different', false],
])('%s compares values, even where the kinds have other choices', (option, equal) =>
  compare(civilian, { [option]: 'side' }, (self) =>
    self.near(civilian, 6).filter(({ side }) => (side === self.side) === equal),
  ),
);

test('a kind that lacks the field is noticed', () =>
  compare(rock, { same: 'side' }, (self) => self.near(rock, 6)));
