import { continuous, grid } from 'pincer';
import { family, interaction, matrix } from 'pincer/interactions';
import { describe, expect, test } from 'vitest';
import { anywhere, at, deer, evenly, expectShares, hare, hunter, start } from './support.js';

const TICKS = 4000;
const [Chase, Watch, Rest, Sleep] = ['chase', 'watch', 'rest', 'sleep'].map((name) =>
  interaction(name, { actions: name }),
);

/** What one hunter does in each tick among hares, numbered from 0, and then deer, of these weights. */
function choices(row, hares, deers = [], more = {}) {
  const log = [];
  const note = (name) => (self, target) => {
    const ids = [target ?? []].flat().map(({ id }) => id);
    log.push(`${name}${ids.sort().join('')}`);
  };
  const notes = ['chase', 'watch', 'rest', 'sleep'].map((name) => [name, note(name)]);
  const prey = (species) => family(species, { weight: (self) => self.weight });
  const hunters = family(hunter, { ...Object.fromEntries(notes), ...more });
  const table = matrix('m', { hunters, hares: prey(hare), deer: prey(deer) }, { hunters: row });
  start(table, (world) => {
    for (const weight of hares) world.spawn(hare, { weight });
    for (const weight of deers) world.spawn(deer, { weight });
    world.spawn(hunter);
  }).step(TICKS);
  return log;
}

const by = (policy) => ({ within: Infinity, policy });

describe('equal priorities', () => {
  test('are chosen evenly, and a lower one never', () => {
    const row = { alone: [Rest(1), Sleep(1), Watch(1), Chase(0)] };
    expectShares(choices(row, []), evenly('rest', 'sleep', 'watch'));
  });

  test('give every pair the same chance, a degenerate interaction being one pair', () => {
    const row = { alone: Rest(1), hares: Chase(1, anywhere), deer: Watch(1, anywhere) };
    expectShares(
      choices(row, [1, 1, 1], [1]),
      evenly('rest', 'chase0', 'chase1', 'chase2', 'watch3'),
    );
  });

  test('count a pair once, though two lines reach it', () => {
    const row = { alone: Rest(1), hares: [Chase(1, anywhere), Chase(1, { within: 50 })] };
    expectShares(choices(row, [1]), evenly('rest', 'chase0'));
  });

  test('let each policy nominate one candidate', () => {
    const row = { hares: [Chase(1, anywhere), Watch(1, by('best:weight'))] };
    expectShares(choices(row, [1, 2]), { chase0: 1 / 4, chase1: 1 / 4, watch1: 1 / 2 });
  });
});

describe('target policies', () => {
  test('RANDOM-INT draws an interaction, and then one of its targets', () => {
    const row = { hares: Chase(1, by('random-int')), deer: Watch(1, by('random-int')) };
    const shares = { chase0: 1 / 6, chase1: 1 / 6, chase2: 1 / 6, watch3: 1 / 2 };
    expectShares(choices(row, [1, 1, 1], [1]), shares);
  });

  test('BEST takes the largest over all families, and breaks ties evenly', () => {
    const row = { hares: Chase(1, by('best:weight')), deer: Chase(1, by('best:weight')) };
    expectShares(choices(row, [-1, -7, -1], [-3, -1]), evenly('chase0', 'chase2', 'chase4'));
  });

  test('PRORATA draws in proportion', () => {
    const row = { hares: Chase(1, by('prorata:weight')) };
    expectShares(choices(row, [1, 0, 3]), { chase0: 1 / 4, chase2: 3 / 4 });
  });

  test.each([
    ['all', [1, 2, 3], evenly('chase012')],
    ['all-best:weight', [3, 2, 3], evenly('chase02')],
    ['number:2', [1, 1, 1], evenly('chase01', 'chase02', 'chase12')],
    ['number:-1', [1, 1, 1], evenly('chase0', 'chase1', 'chase2')],
    ['number:2-5', [1, 1, 1], evenly('chase012')],
    ['number:3-', [1, 1, 1], evenly('chase012')],
    ['filter:light', [1, 9, 2], evenly('chase02')],
    // A policy that yields nothing falls to the next priority.
    ['number:4-', [1, 1, 1], evenly('rest')],
    ['filter:light', [9], evenly('rest')],
    ['prorata:weight', [0, 0], evenly('rest')],
    ['all', [], evenly('rest')],
  ])('%s among the weights %j', (policy, weights, shares) => {
    const light = (self, all) => all.filter(({ weight }) => weight < 5);
    const row = { alone: Rest(0), hares: Chase(1, by(policy)) };
    expectShares(choices(row, weights, [], { light }), shares);
  });

  test('a list holds one family', () => {
    const row = { hares: Chase(1, by('all')), deer: Chase(1, by('all')) };
    expectShares(choices(row, [1, 1], [1]), evenly('chase01', 'chase2'));
  });

  test('a list comes in random order', () => {
    const first = (self, all) => all.slice(0, 1);
    const log = choices({ hares: Chase(1, by('filter:first')) }, [1, 1, 1], [], { first });
    expectShares(log, evenly('chase0', 'chase1', 'chase2'));
  });

  test.each([
    ['prorata:weight', [-1], 'PRORATA:weight needs a finite number of 0 or more'],
    ['filter:twice', [1], 'FILTER:twice must return an array of some of the targets'],
    ['filter:count', [1], 'FILTER:count must return an array'],
  ])('%s refuses a wrong answer', (policy, weights, message) => {
    const filters = { twice: (self, all) => [...all, ...all], count: (self, all) => all.length };
    expect(() => choices({ hares: Chase(1, by(policy)) }, weights, [], filters)).toThrow(message);
  });
});

describe.each([
  ['grid', grid({ size: [9, 9], wrap: true })],
  ['plane', continuous({ size: [9, 9], wrap: true })],
])('on a %s, neither creation order nor position', (_, space) => {
  const places = [at(0, 1), at(1, 0), at(8, 0), at(0, 8), at(0, 0)];
  const Grab = interaction('Grab', { exclusive: true, actions: 'note' });

  test('favours a target', () => {
    const log = [];
    const hunters = family(hunter, { note: (self, { id }) => log.push(id) });
    const table = matrix(
      'm',
      { hunters, hares: family(hare) },
      { hunters: { hares: Grab(1, { within: 1 }) } },
    );
    const setup = (world) => {
      for (const place of places) world.spawn(hare, place);
      world.spawn(hunter, at(0, 0));
    };
    start(table, setup, { space }).step(TICKS);
    expectShares(log, evenly(0, 1, 2, 3, 4));
  });

  test('favours a source, of whichever family, in a contest for one target', () => {
    const log = [];
    const note = (self) => log.push(self.id);
    const families = {
      hunters: family(hunter, { note }),
      deer: family(deer, { note }),
      hares: family(hare),
    };
    const row = { hares: Grab(1, { within: 1 }) };
    const setup = (world) => {
      places.forEach((place, i) => world.spawn(i < 4 ? hunter : deer, place));
      world.spawn(hare, at(0, 0));
    };
    start(matrix('m', families, { hunters: row, deer: row }), setup, { space }).step(TICKS);
    expect(log).toHaveLength(TICKS);
    expectShares(log, evenly(0, 1, 2, 3, 4));
  });
});
